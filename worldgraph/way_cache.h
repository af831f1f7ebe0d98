#pragma once

#include <cstdint>
#include <vector>

#include "base/prefetch.h"
#include "worldgraph/closed_lanes.h"

namespace world_npc {

// For each goal on a small map that has been asked for, the way there from every node of that map.
// For one thread. `graph` and `closed` must outlive it.
class WayCache {
 public:
  struct Ways {
    const std::uint16_t* steps;  // Both by and to a node's position on the map.
    std::uint32_t first_node;

    [[nodiscard]] NodeId next(NodeId from) const { return NodeId{first_node + steps[index(from) - first_node]}; }
  };

  // The ways start afresh when they fill `max_bytes`, and so do the distances to doors.
  WayCache(const Graph& graph, const ClosedLanes& closed, std::size_t max_bytes);

  // Valid until the next call.
  Ways to(NodeId goal);
  // The two are on one island.
  double distance_px(NodeId from, NodeId to);
  void forget(MapId map);

  // Hints of a call to come. The ways come some time after their start.
  void prefetch_start(NodeId goal) const { prefetch(&steps_.starts[index(goal)]); }
  void prefetch_ways(NodeId goal) const {
    if (steps_.has(goal)) prefetch(steps_.of(goal), 320);
  }
  void prefetch_door(NodeId door) const { prefetch(&door_distances_.starts[index(door)]); }

 private:
  // For some goals, a value for each node of the goal's map.
  template <class Value>
  struct Tables {
    static constexpr std::uint32_t kAbsent = UINT32_MAX;

    std::vector<std::uint32_t> starts;
    std::vector<Value> values;

    [[nodiscard]] bool has(NodeId goal) const { return starts[index(goal)] != kAbsent; }
    [[nodiscard]] const Value* of(NodeId goal) const { return &values[starts[index(goal)]]; }
  };

  template <class Value>
  void keep(Tables<Value>& tables, NodeId goal, const std::vector<Value>& found);
  void search(NodeId goal);

  const Graph& graph_;
  const ClosedLanes& closed_;
  Tables<std::uint16_t> steps_;
  Tables<float> door_distances_;
  // Of the last search.
  std::vector<std::uint16_t> found_steps_;
  std::vector<float> found_distances_;
  std::vector<std::uint64_t> queue_;
};

}  // namespace world_npc
