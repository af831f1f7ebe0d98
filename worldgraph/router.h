#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "worldgraph/way_cache.h"

namespace world_npc {

// One move of a route: along a lane to `node`, or through a portal to it.
struct RouteStep {
  static constexpr std::int32_t kLane = -1;

  NodeId node{};
  std::int32_t portal_ms = kLane;

  [[nodiscard]] bool is_portal() const { return portal_ms != kLane; }
};

using Route = std::vector<RouteStep>;  // Leaves out the node that it starts from.

// Whether the graph has the lane or the portal that the step takes.
[[nodiscard]] bool is_joined(const Graph& graph, NodeId from, RouteStep step);

// Finds quickest routes. For each goal it keeps the way there from every node of the goal's map, which all NPCs
// share whatever their speed; routes between maps are then a small search over doors. What is cached never changes
// an answer. For one thread. `graph` must outlive it.
class Router {
 public:
  static constexpr std::size_t kDefaultCacheBytes = std::size_t{128} << 20;

  explicit Router(const Graph& graph, std::size_t cache_bytes = kDefaultCacheBytes);

  // Replaces `route` with the quickest one at `speed` pixels a second. False if there is none on `maps`.
  bool find(NodeId from, NodeId to, const MapSet& maps, double speed, Route& route);

  // No route will use a lane of the map that one of these touches.
  void set_blocks(MapId map, std::vector<Polygon> blocks) {
    closed_.set_blocks(map, std::move(blocks));
    ways_.clear();
  }

  [[nodiscard]] const ClosedLanes& closed() const { return closed_; }
  [[nodiscard]] const WayCache& ways() const { return ways_; }

 private:
  struct Arrival {
    double ms = 0;
    NodeId from{};
    std::int32_t portal_ms = RouteStep::kLane;
    std::uint64_t search = 0;  // The search that wrote this, so that none has to clear the table.
  };

  void append_walk(NodeId from, NodeId to, Route& route);
  bool search_doors(NodeId from, NodeId to, const MapSet& maps, double speed);

  const Graph& graph_;
  ClosedLanes closed_{graph_};
  WayCache ways_;
  std::vector<bool> has_inner_portal_;  // For each map.
  std::vector<Arrival> arrivals_;
  std::uint64_t searches_ = 0;
  std::vector<std::pair<double, NodeId>> door_queue_;
  std::vector<NodeId> corners_;
};

}  // namespace world_npc
