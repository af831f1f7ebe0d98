#include "worldgraph/lane_finder.h"

#include <algorithm>
#include <cmath>

namespace world_npc {
namespace {

LanePoint nearest_on(const Graph& graph, NodeId a, NodeId b, Point to) {
  const Point from = graph.node(a).at;
  const Point along = graph.node(b).at - from;
  const double length = std::sqrt(dot(along, along));
  const double reach = length == 0 ? 0 : dot(to - from, along) / length;
  // Within a pixel of an end, it is that end.
  if (reach < 1) return {from, a, a};
  if (reach > length - 1) return {graph.node(b).at, b, b};
  return {from + along * (reach / length), a, b};
}

}  // namespace

std::pair<int, int> LaneFinder::Grid::cell_of(Point at) const {
  const auto along = [&](double px) { return static_cast<int>(std::clamp(px / cell_px, 0.0, side - 1.0)); };
  return {along(at.x - corner.x), along(at.y - corner.y)};
}

const LaneFinder::Grid& LaneFinder::grid_of(MapId id) {
  const auto [entry, is_new] = grids_.try_emplace(id);
  Grid& grid = entry->second;
  if (!is_new) return grid;
  const Map& map = graph_.map(id);
  Point far{-HUGE_VAL, -HUGE_VAL};
  grid.corner = {HUGE_VAL, HUGE_VAL};
  for (std::uint32_t i = 0; i < map.node_count; ++i) {
    const Point at = graph_.node(id_at<NodeId>(map.first_node + i)).at;
    grid.corner = {std::min(grid.corner.x, at.x), std::min(grid.corner.y, at.y)};
    far = {std::max(far.x, at.x), std::max(far.y, at.y)};
  }
  grid.side = static_cast<int>(std::sqrt(map.node_count)) + 1;
  grid.cell_px = std::max({far.x - grid.corner.x, far.y - grid.corner.y, 1.0}) / grid.side;
  grid.cells.resize(static_cast<std::size_t>(grid.side) * static_cast<std::size_t>(grid.side));
  const auto add = [&](NodeId a, NodeId b) {
    const Point from = graph_.node(a).at;
    const Point along = graph_.node(b).at - from;
    const int steps = static_cast<int>(2 * std::sqrt(dot(along, along)) / grid.cell_px) + 1;
    for (int step = 0; step <= steps; ++step) {
      const auto [x, y] = grid.cell_of(from + along * (static_cast<double>(step) / steps));
      auto& lanes = grid.cells[static_cast<std::size_t>(y) * grid.side + x];
      if (lanes.empty() || lanes.back() != std::pair(a, b)) lanes.emplace_back(a, b);
    }
  };
  for (std::uint32_t i = 0; i < map.node_count; ++i) {
    const auto node = id_at<NodeId>(map.first_node + i);
    if (graph_.lanes(node).empty()) add(node, node);
    for (const Lane& lane : graph_.lanes(node)) {
      if (node <= lane.to) add(node, lane.to);
    }
  }
  return grid;
}

std::optional<LanePoint> LaneFinder::nearest(MapId map, Point to, std::span<const std::uint32_t> islands) {
  if (graph_.map(map).node_count == 0) return std::nullopt;
  const Grid& grid = grid_of(map);
  const std::pair middle = grid.cell_of(to);
  std::optional<LanePoint> best;
  double best_px = HUGE_VAL;
  const auto look_in = [&](int x, int y) {
    if (x < 0 || y < 0 || x >= grid.side || y >= grid.side) return;
    for (const auto& [a, b] : grid.cells[static_cast<std::size_t>(y) * grid.side + x]) {
      const LanePoint point = nearest_on(graph_, a, b, to);
      const double px = distance(point.at, to);
      if (px >= best_px || !std::ranges::binary_search(islands, graph_.node(a).island)) continue;
      best = point;
      best_px = px;
    }
  };
  // Each point of a lane is within a quarter of a cell of one by which the lane was listed.
  for (int ring = 0; ring < grid.side && best_px > (ring - 1.25) * grid.cell_px; ++ring) {
    for (int y = -ring; y <= ring; ++y) {
      for (int x = -ring; x <= ring; x += std::abs(y) == ring ? 1 : 2 * ring)
        look_in(middle.first + x, middle.second + y);
    }
  }
  return best;
}

}  // namespace world_npc
