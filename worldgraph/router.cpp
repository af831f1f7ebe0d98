#include "worldgraph/router.h"

#include <algorithm>
#include <cmath>

#include "base/quad_heap.h"

namespace world_npc {
namespace {

// Bounds fall short of the true cost, so doors are searched this many times as far as the goal seems to be.
constexpr double kHorizon = 2;

}  // namespace

bool is_joined(const Graph& graph, NodeId from, RouteStep step) {
  if (step.is_portal()) {
    return std::ranges::any_of(graph.portals(from),
                               [&](Portal p) { return p.to == step.node && p.duration_ms == step.portal_ms; });
  }
  return from == step.node || std::ranges::any_of(graph.lanes(from), [&](Lane lane) { return lane.to == step.node; });
}

Router::Router(const Graph& graph, std::size_t cache_bytes) : graph_(graph), ways_(graph, closed_, cache_bytes) {
  for (const Map& map : graph.maps()) {
    has_inner_portal_.push_back(std::ranges::any_of(map.doors, [&](NodeId door) {
      return std::ranges::any_of(graph.portals(door),
                                 [&](Portal p) { return graph.node(p.to).map == graph.node(door).map; });
    }));
  }
}

void Router::append_walk(NodeId from, NodeId to, Route& route) {
  const WayCache::Ways ways = ways_.to(to);
  while (from != to) {
    from = ways.next(from);
    route.push_back({from});
    prefetch(&graph_.node(from));  // Whoever walks the route reads its places next.
  }
}

Router::DoorSearch Router::search_doors(NodeId from, NodeId to, const MapSet& maps, double speed) {
  DoorSearch search;
  const auto offer = [&](NodeId node, const Arrival& arrival) {
    Arrival& best = arrivals_[index(node)];
    if (best.search == searches_ && best.ms <= arrival.ms) return;
    best = arrival;
    quad_heap::push(door_queue_, {arrival.ms, node});
  };
  const auto offer_walk = [&](NodeId at, NodeId goal, double ms) {
    if (closed_.island(at) != closed_.island(goal) || at == goal) return;
    const bool is_large = graph_.map(graph_.node(at).map).is_large();
    search.met_large_map |= is_large;
    const double px = is_large ? graph_.landmarks().least_px_between(at, goal) : ways_.distance_px(at, goal);
    offer(goal, {ms + px * 1000 / speed, at, RouteStep::kLane, searches_});
  };
  const auto leads_somewhere = [&](NodeId door) {
    return std::ranges::any_of(graph_.portals(door), [&](Portal p) { return maps.contains(graph_.node(p.to).map); });
  };

  arrivals_.resize(graph_.node_count());
  door_queue_.clear();
  entries_.clear();
  offer(from, {0, from, RouteStep::kLane, ++searches_});
  while (!door_queue_.empty()) {
    const auto [ms, at] = quad_heap::pop(door_queue_);
    const double px = ms * speed / 1000;
    search.found |= at == to;
    if (px > search.horizon_px || (search.found && !search.met_large_map)) return search;
    const Arrival arrival = arrivals_[index(at)];
    if (ms > arrival.ms) continue;
    if (at == to) search.horizon_px = kHorizon * px;
    for (const Portal& portal : graph_.portals(at)) {
      if (!maps.contains(graph_.node(portal.to).map)) continue;
      offer(portal.to, {ms + portal.duration_ms, at, portal.duration_ms, searches_});
    }
    // One walk covers a whole map, so two in a row never help.
    if (at != from && arrival.portal_ms == RouteStep::kLane) continue;
    entries_.push_back({at, px});
    const std::vector<NodeId>& doors = graph_.map(graph_.node(at).map).doors;
    // Asked for together, they come in the time of one.
    for (const NodeId door : doors) {
      prefetch(graph_.portals(door).data());
      prefetch(&graph_.node(door));
      prefetch(&arrivals_[index(door)]);
      ways_.prefetch_door(door);
    }
    offer_walk(at, to, ms);
    for (const NodeId door : doors) {
      if (leads_somewhere(door)) offer_walk(at, door, ms);
    }
  }
  search.horizon_px = HUGE_VAL;  // No door lies beyond it.
  return search;
}

bool Router::find(NodeId from, NodeId to, const MapSet& maps, double speed, Route& route) {
  route.clear();
  route.reserve(24);
  // Most NPCs keep to one map, where no door can help.
  if (maps.only.size() == 1 && graph_.node(from).map == maps.only[0] && !has_inner_portal_[index(maps.only[0])]) {
    if (closed_.island(from) != closed_.island(to)) return false;
    graph_.map(maps.only[0]).is_large()
        ? guided_.find({from, to, maps, speed, std::array{GuidedSearch::Entry{from}}, HUGE_VAL}, route)
        : append_walk(from, to, route);
    return true;
  }
  const DoorSearch search = search_doors(from, to, maps, speed);
  if (!search.found) return false;
  if (search.met_large_map) {
    guided_.find({from, to, maps, speed, entries_, search.horizon_px}, route);
    return true;
  }
  corners_.clear();
  for (NodeId at = to; at != from; at = arrivals_[index(at)].from) corners_.push_back(at);
  for (auto corner = corners_.rbegin(); corner != corners_.rend(); ++corner) {
    const Arrival& arrival = arrivals_[index(*corner)];
    if (arrival.portal_ms == RouteStep::kLane) {
      append_walk(arrival.from, *corner, route);
    } else {
      route.push_back({*corner, arrival.portal_ms});
    }
  }
  return true;
}

}  // namespace world_npc
