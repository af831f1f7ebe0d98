#pragma once

#include <map>
#include <vector>

#include "worldgraph/graph.h"

namespace world_npc {

// The lanes of a graph that blocks have closed, and the islands that this leaves. `graph` must outlive it.
class ClosedLanes {
 public:
  explicit ClosedLanes(const Graph& graph) : graph_(graph) {}

  // Closes the lanes of the map that one of these touches, and opens the others.
  void set_blocks(MapId map, std::vector<Polygon> blocks);

  [[nodiscard]] bool empty() const { return blocks_.empty(); }
  [[nodiscard]] bool is_closed(const Lane& lane) const { return !empty() && closed_[graph_.number_of(lane)]; }
  [[nodiscard]] bool is_blocked(MapId map, Point from, Point to) const;
  [[nodiscard]] std::uint32_t island(NodeId node) const {
    return empty() ? graph_.node(node).island : islands_[index(node)];
  }
  [[nodiscard]] std::vector<std::uint32_t> reachable_islands(NodeId start, const MapSet& maps) const {
    return graph_.reachable_islands(start, maps, islands_);
  }

 private:
  void number_islands(const Map& map);

  const Graph& graph_;
  std::map<MapId, std::vector<Polygon>> blocks_;
  std::vector<bool> closed_;  // These two are empty until the first block.
  std::vector<std::uint32_t> islands_;
};

}  // namespace world_npc
