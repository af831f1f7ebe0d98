#include "worldgraph/landmarks.h"

#include <cmath>

#include "base/quad_heap.h"
#include "worldgraph/graph.h"

namespace world_npc {
namespace {

using Units = Landmarks::Units;

// A power of two, which leaves room for a walk many times as long as the widest map.
double scale_for(const Graph& graph) {
  double widest_px = 1;
  for (std::size_t i = 0; i < graph.node_count(); ++i) {
    const Node& node = graph.node(id_at<NodeId>(i));
    widest_px = std::max(widest_px, distance(node.at, graph.node(NodeId{node.island}).at));
  }
  return std::ldexp(1.0, std::ilogb(Landmarks::kFarthest / 16.0 / widest_px));
}

// Dijkstra's search, over one island at a time.
class Flood {
 public:
  Flood(const Graph& graph, const Landmarks& scale) : graph_(graph), scale_(scale), reached_(graph.node_count()) {}

  void from(NodeId start, std::span<const NodeId> island) {
    for (const NodeId node : island) reached_[index(node)] = Landmarks::kFarthest;
    reached_[index(start)] = 0;
    for (queue_.push_back(index(start)); !queue_.empty();) {
      const std::uint64_t nearest = quad_heap::pop(queue_);
      const auto so_far = static_cast<std::int64_t>(nearest >> 32);
      const auto at = id_at<NodeId>(nearest & UINT32_MAX);
      if (so_far > distance_to(at)) continue;
      for (const Lane& lane : graph_.lanes(at)) {
        const std::int64_t further = so_far + scale_.in_units(lane.length_px);
        if (further >= distance_to(lane.to)) continue;
        reached_[index(lane.to)] = static_cast<Units>(further);
        quad_heap::push(queue_, static_cast<std::uint64_t>(further) << 32 | index(lane.to));
      }
    }
  }

  [[nodiscard]] Units distance_to(NodeId node) const { return reached_[index(node)]; }

 private:
  const Graph& graph_;
  const Landmarks& scale_;
  std::vector<Units> reached_;
  std::vector<std::uint64_t> queue_;
};

// Which of the equal slices of a turn the direction is in. It uses no angle, since those differ between libraries.
std::size_t slice_of(Point direction) {
  const double sum = std::abs(direction.x) + std::abs(direction.y);
  const double across = sum == 0 ? 1 : direction.x / sum;
  const double turn = direction.y >= 0 ? (1 - across) / 4 : (3 + across) / 4;
  return static_cast<std::size_t>(std::lround(turn * Landmarks::kCount)) % Landmarks::kCount;
}

// In each direction from the island's middle, the node that is the longest walk away. A landmark bounds a route best
// from behind one of its ends.
std::array<NodeId, Landmarks::kCount> corners_of(const Graph& graph, std::span<const NodeId> island, Flood& flood) {
  Point centre;
  for (const NodeId node : island) centre = centre + graph.node(node).at * (1.0 / static_cast<double>(island.size()));
  const NodeId middle =
      std::ranges::min(island, {}, [&](NodeId node) { return distance(graph.node(node).at, centre); });
  flood.from(middle, island);
  std::array<NodeId, Landmarks::kCount> corners{};
  corners.fill(middle);
  for (const NodeId node : island) {
    NodeId& corner = corners[slice_of(graph.node(node).at - centre)];
    if (flood.distance_to(node) > flood.distance_to(corner)) corner = node;
  }
  return corners;
}

}  // namespace

Landmarks::Landmarks(const Graph& graph) : units_in_a_px_(scale_for(graph)), distances_(graph.node_count()) {
  std::vector<NodeId> nodes(graph.node_count());
  for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i] = id_at<NodeId>(i);
  const auto island_of = [&](NodeId node) { return graph.node(node).island; };
  std::ranges::stable_sort(nodes, {}, island_of);
  Flood flood(graph, *this);
  for (std::span<const NodeId> rest = nodes; !rest.empty();) {
    const std::span island(rest.begin(), std::ranges::upper_bound(rest, island_of(rest.front()), {}, island_of));
    rest = rest.subspan(island.size());
    const auto corners = corners_of(graph, island, flood);
    for (std::size_t i = 0; i < kCount; ++i) {
      flood.from(corners[i], island);
      for (const NodeId node : island) distances_[index(node)][i] = flood.distance_to(node);
    }
  }
}

}  // namespace world_npc
