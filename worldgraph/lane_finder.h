#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "worldgraph/graph.h"

namespace world_npc {

// A node, if `behind` equals `ahead`, or else a point on the lane between them.
struct LanePoint {
  Point at;
  NodeId behind{};
  NodeId ahead{};
};

// Finds the point of a map's graph that is nearest to any other. For one thread. `graph` must outlive it.
class LaneFinder {
 public:
  explicit LaneFinder(const Graph& graph) : graph_(graph) {}

  // On one of `islands`, which are sorted. Nothing if the map has none of them.
  [[nodiscard]] std::optional<LanePoint> nearest(MapId map, Point to, std::span<const std::uint32_t> islands);

 private:
  // Square cells, about as many as the map has nodes. Each lists the lanes that pass through it.
  struct Grid {
    Point corner;
    double cell_px = 1;
    int side = 1;
    std::vector<std::vector<std::pair<NodeId, NodeId>>> cells;

    [[nodiscard]] std::pair<int, int> cell_of(Point at) const;
  };

  const Grid& grid_of(MapId map);

  const Graph& graph_;
  std::unordered_map<MapId, Grid> grids_;  // Each is made when it is first needed.
};

}  // namespace world_npc
