#include "worldgraph/router.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>

namespace world_npc {
namespace {

constexpr std::size_t kBytesPerNode = sizeof(NodeId) + sizeof(float);

template <class Entry>
void push(std::vector<Entry>& queue, Entry entry) {
  queue.push_back(entry);
  std::push_heap(queue.begin(), queue.end(), std::greater());
}

template <class Entry>
Entry pop(std::vector<Entry>& queue) {
  std::pop_heap(queue.begin(), queue.end(), std::greater());
  const Entry least = queue.back();
  queue.pop_back();
  return least;
}

}  // namespace

Router::Router(const Graph& graph, std::size_t cache_bytes)
    : graph_(graph), cache_bytes_(cache_bytes), ways_(graph.node_count()), arrivals_(graph.node_count()) {
  for (const Map& map : graph.maps()) {
    has_inner_portal_.push_back(std::ranges::any_of(map.doors, [&](NodeId door) {
      return std::ranges::any_of(graph.portals(door),
                                 [&](Portal p) { return graph.node(p.to).map == graph.node(door).map; });
    }));
  }
}

void Router::make_room() {
  while (used_bytes_ > cache_bytes_) {
    WaysTo& evicted = ways_[next_to_evict_++ % ways_.size()];
    used_bytes_ -= evicted.next.size() * kBytesPerNode;
    evicted = WaysTo();
  }
}

// The result is valid until the next call.
const Router::WaysTo& Router::ways_to(NodeId goal) {
  WaysTo& ways = ways_[index(goal)];
  if (!ways.next.empty()) return ways;
  make_room();
  const Map& map = graph_.map(graph_.node(goal).map);
  used_bytes_ += map.node_count * kBytesPerNode;
  ways.next.assign(map.node_count, kNo<NodeId>);
  ways.distance_px.assign(map.node_count, std::numeric_limits<float>::infinity());
  ways.distance_px[index(goal) - map.first_node] = 0;

  // Floats that are not negative sort as their bits do, so a distance and its node compare as one integer.
  for (push<std::uint64_t>(node_queue_, index(goal)); !node_queue_.empty();) {
    const std::uint64_t entry = pop(node_queue_);
    const auto reached = std::bit_cast<float>(static_cast<std::uint32_t>(entry >> 32));
    const auto at = id_at<NodeId>(entry & UINT32_MAX);
    if (reached > ways.distance_px[index(at) - map.first_node]) continue;
    for (const Lane& lane : graph_.lanes(at)) {
      const std::size_t neighbour = index(lane.to) - map.first_node;
      const float further = reached + lane.length_px;
      if (further >= ways.distance_px[neighbour]) continue;
      ways.distance_px[neighbour] = further;
      ways.next[neighbour] = at;
      push(node_queue_, std::uint64_t{std::bit_cast<std::uint32_t>(further)} << 32 | index(lane.to));
    }
  }
  return ways;
}

void Router::append_walk(NodeId from, NodeId to, Route& route) {
  const WaysTo& ways = ways_to(to);
  const std::uint32_t first = graph_.map(graph_.node(to).map).first_node;
  while (from != to) {
    from = ways.next[index(from) - first];
    route.push_back({from});
    prefetch(&graph_.node(from));  // Whoever walks the route reads its places next.
  }
}

bool Router::search_doors(NodeId from, NodeId to, const MapSet& maps, double speed) {
  const auto offer = [&](NodeId node, const Arrival& arrival) {
    Arrival& best = arrivals_[index(node)];
    if (best.search == searches_ && best.ms <= arrival.ms) return;
    best = arrival;
    push(door_queue_, {arrival.ms, node});
  };
  const auto offer_walk = [&](NodeId at, NodeId goal, double ms) {
    if (graph_.node(at).island != graph_.node(goal).island || at == goal) return;
    const std::uint32_t first = graph_.map(graph_.node(at).map).first_node;
    offer(goal, {ms + ways_to(goal).distance_px[index(at) - first] * 1000 / speed, at, RouteStep::kLane, searches_});
  };
  const auto leads_somewhere = [&](NodeId door) {
    return std::ranges::any_of(graph_.portals(door), [&](Portal p) { return maps.contains(graph_.node(p.to).map); });
  };

  door_queue_.clear();
  offer(from, {0, from, RouteStep::kLane, ++searches_});
  while (!door_queue_.empty()) {
    const auto [ms, at] = pop(door_queue_);
    if (at == to) return true;
    const Arrival arrival = arrivals_[index(at)];
    if (ms > arrival.ms) continue;
    for (const Portal& portal : graph_.portals(at)) {
      if (!maps.contains(graph_.node(portal.to).map)) continue;
      offer(portal.to, {ms + portal.duration_ms, at, portal.duration_ms, searches_});
    }
    // One walk covers a whole map, so two in a row never help.
    if (at != from && arrival.portal_ms == RouteStep::kLane) continue;
    offer_walk(at, to, ms);
    for (const NodeId door : graph_.map(graph_.node(at).map).doors) {
      if (leads_somewhere(door)) offer_walk(at, door, ms);
    }
  }
  return false;
}

bool Router::find(NodeId from, NodeId to, const MapSet& maps, double speed, Route& route) {
  route.clear();
  // Most NPCs keep to one map, where no door can help.
  if (maps.only.size() == 1 && graph_.node(from).map == maps.only[0] && !has_inner_portal_[index(maps.only[0])]) {
    if (graph_.node(from).island != graph_.node(to).island) return false;
    append_walk(from, to, route);
    return true;
  }
  if (!search_doors(from, to, maps, speed)) return false;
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
