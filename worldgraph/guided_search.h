#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "worldgraph/closed_lanes.h"
#include "worldgraph/route.h"

namespace world_npc {

// A* over lanes and portals, guided by the graph's landmarks. It searches from a route's end back to its start.
// For one thread. `graph` and `closed` must outlive it.
class GuidedSearch {
 public:
  // A node where a route may come onto an island, and the least that it can have cost by then. Time in a portal counts
  // as the pixels that could have been walked in it.
  struct Entry {
    NodeId node{};
    double least_px = 0;
  };

  struct Request {
    NodeId from{};
    NodeId to{};
    const MapSet& maps;
    double speed = 0;
    std::span<const Entry> entries;  // `from`, and every other one that may cost less than `horizon_px`.
    double horizon_px = 0;
  };

  GuidedSearch(const Graph& graph, const ClosedLanes& closed) : graph_(graph), closed_(closed) {}

  // Appends the quickest route, of which there must be one.
  void find(const Request& request, Route& route);

 private:
  using Cost = std::int64_t;  // In the landmarks' units.

  // What an island's entries say of each landmark: a node that is nearer to it than `near`, or further than `far`, is
  // that much from the start.
  struct Bounds {
    Landmarks::Distances near;
    Landmarks::Distances far;
    std::uint32_t island = 0;
  };

  // A way from a node to the route's end.
  struct Offer {
    NodeId node{};
    std::uint32_t bounds = 0;
    RouteStep onward;
  };

  struct Best {
    Cost cost = INT64_MAX;
    std::uint32_t offer = 0;
  };

  void set_bounds(const Request& request);
  [[nodiscard]] std::uint32_t bounds_of(NodeId node) const;
  [[nodiscard]] Landmarks::Units least_left(NodeId node, const Bounds& bounds) const;
  void offer(NodeId node, Cost cost, RouteStep onward, std::uint32_t bounds);

  const Graph& graph_;
  const ClosedLanes& closed_;
  const Landmarks& landmarks_ = graph_.landmarks();
  std::vector<Best> best_;  // By node. Empty until the first search.
  std::vector<std::pair<NodeId, Cost>> better_;
  std::vector<Offer> offers_;
  std::vector<Bounds> bounds_;  // The first is for islands with no entry.
  Landmarks::Units horizon_ = 0;
  Cost least_cost_ = 0;
  // How far each offer must exceed that, and its number. Among equals the latest is first, so one way is followed up.
  std::vector<std::uint64_t> queue_;
};

}  // namespace world_npc
