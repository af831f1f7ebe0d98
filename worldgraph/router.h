#pragma once

#include <cmath>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "worldgraph/guided_search.h"
#include "worldgraph/way_cache.h"

namespace world_npc {

// Whether the graph has the lane or the portal that the step takes.
[[nodiscard]] bool is_joined(const Graph& graph, NodeId from, RouteStep step);

// Finds quickest routes. On a small map it keeps, for each goal, the way there from every node, which all NPCs share
// whatever their speed; routes between maps are then a search over doors. On a large map that search has only the
// landmarks' bounds, and guides one over the lanes. What is cached never changes an answer.
// For one thread. `graph` must outlive it.
class Router {
 public:
  static constexpr std::size_t kDefaultCacheBytes = std::size_t{256} << 20;

  explicit Router(const Graph& graph, std::size_t cache_bytes = kDefaultCacheBytes);

  // Replaces `route` with the quickest one at `speed` pixels a second. False if there is none on `maps`.
  bool find(NodeId from, NodeId to, const MapSet& maps, double speed, Route& route);

  // No route will use a lane of the map that one of these touches.
  void set_blocks(MapId map, std::vector<Polygon> blocks) {
    closed_.set_blocks(map, std::move(blocks));
    ways_.forget(map);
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

  struct DoorSearch {
    bool found = false;
    // Then the arrivals are only bounds, and `entries_` and the horizon are for the guided search.
    bool met_large_map = false;
    double horizon_px = HUGE_VAL;
  };

  void append_walk(NodeId from, NodeId to, Route& route);
  DoorSearch search_doors(NodeId from, NodeId to, const MapSet& maps, double speed);

  const Graph& graph_;
  ClosedLanes closed_{graph_};
  WayCache ways_;
  GuidedSearch guided_{graph_, closed_};
  std::vector<bool> has_inner_portal_;  // For each map.
  std::vector<Arrival> arrivals_;
  std::uint64_t searches_ = 0;
  std::vector<std::pair<double, NodeId>> door_queue_;
  std::vector<NodeId> corners_;
  std::vector<GuidedSearch::Entry> entries_;
};

}  // namespace world_npc
