#include "worldgraph/closed_lanes.h"

#include <algorithm>

#include "worldgraph/obstacle_index.h"

namespace world_npc {
namespace {

constexpr double kTouchingPx = 1e-6;

}  // namespace

void ClosedLanes::set_blocks(MapId map, std::vector<Polygon> blocks) {
  closed_.resize(graph_.lane_count());
  while (islands_.size() < graph_.node_count()) islands_.push_back(graph_.node(id_at<NodeId>(islands_.size())).island);
  const Map& whole = graph_.map(map);
  const ObstacleIndex obstacles(blocks);
  for (std::uint32_t node = whole.first_node; node < whole.first_node + whole.node_count; ++node) {
    for (const Lane& lane : graph_.lanes(NodeId{node})) {
      // In one order, so that an edge's two lanes agree.
      const NodeId low = std::min(NodeId{node}, lane.to), high = std::max(NodeId{node}, lane.to);
      closed_[graph_.number_of(lane)] =
          obstacles.touching(graph_.node(low).at, graph_.node(high).at, kTouchingPx).has_value();
    }
  }
  blocks.empty() ? void(blocks_.erase(map)) : void(blocks_[map] = std::move(blocks));
  number_islands(whole);
}

void ClosedLanes::number_islands(const Map& map) {
  constexpr std::uint32_t kUnseen = UINT32_MAX;
  std::fill_n(islands_.begin() + map.first_node, map.node_count, kUnseen);
  std::vector<NodeId> todo;
  for (std::uint32_t first = map.first_node; first < map.first_node + map.node_count; ++first) {
    for (todo.push_back(NodeId{first}); !todo.empty();) {
      const NodeId at = todo.back();
      todo.pop_back();
      if (islands_[index(at)] != kUnseen) continue;
      islands_[index(at)] = first;
      for (const Lane& lane : graph_.lanes(at)) {
        if (!is_closed(lane)) todo.push_back(lane.to);
      }
    }
  }
}

bool ClosedLanes::is_blocked(MapId map, Point from, Point to) const {
  const auto blocks = blocks_.find(map);
  return blocks != blocks_.end() && std::ranges::any_of(blocks->second, [&](const Polygon& block) {
           return segment_to_polygon_distance(from, to, block) < kTouchingPx;
         });
}

}  // namespace world_npc
