#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "base/prefetch.h"
#include "worldgraph/closed_lanes.h"

namespace world_npc {

// For each goal that has been asked for, the way there from every node of its map. The oldest make room for the new.
// For one thread. `graph` and `closed` must outlive it.
class WayCache {
 public:
  // Indexed by a node's position on the goal's map.
  struct Ways {
    std::span<NodeId> next;
    std::span<float> distance_px;
  };

  // It always has room for one goal, whatever `max_bytes` says.
  WayCache(const Graph& graph, const ClosedLanes& closed, std::size_t max_bytes);

  // Valid until the next call.
  Ways to(NodeId goal);
  void clear();

  // Hints of a call to come, in this order and some time apart.
  void prefetch_start(NodeId goal) const { prefetch(&starts_[index(goal)]); }
  void prefetch_ways(NodeId goal) const {
    if (starts_[index(goal)] != kAbsent) prefetch(&next_[starts_[index(goal)]], 512);
  }

 private:
  static constexpr std::uint32_t kAbsent = UINT32_MAX;

  void make_room(NodeId goal, std::size_t size);
  void search(NodeId goal, const Map& map, Ways ways);

  const Graph& graph_;
  const ClosedLanes& closed_;
  // A ring of `capacity_` entries, in two arrays since a walk within one map reads only the first.
  std::size_t capacity_;
  std::vector<NodeId> next_;
  std::vector<float> distance_px_;
  std::size_t free_from_ = 0;
  std::vector<std::uint32_t> starts_;  // By goal.
  std::deque<NodeId> goals_;           // Oldest first.
  std::vector<std::uint64_t> queue_;
};

}  // namespace world_npc
