#include "worldgraph/way_cache.h"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

namespace world_npc {

WayCache::WayCache(const Graph& graph, const ClosedLanes& closed, std::size_t max_bytes)
    : graph_(graph), closed_(closed) {
  steps_.starts.assign(graph.node_count(), decltype(steps_)::kAbsent);
  door_distances_.starts = steps_.starts;
  std::size_t pairs = 0;
  std::size_t door_pairs = 0;
  for (const Map& map : graph.maps()) {
    if (map.is_large()) continue;
    pairs += std::size_t{map.node_count} * map.node_count;
    door_pairs += map.doors.size() * map.node_count;
  }
  // What is not yet used takes no memory.
  steps_.values.reserve(std::min(pairs, max_bytes / sizeof(std::uint16_t)));
  door_distances_.values.reserve(std::min(door_pairs, max_bytes / sizeof(float)));
}

void WayCache::forget(MapId id) {
  const Map& map = graph_.map(id);
  for (auto* starts : {&steps_.starts, &door_distances_.starts})
    std::fill_n(starts->begin() + map.first_node, map.node_count, decltype(steps_)::kAbsent);
}

template <class Value>
void WayCache::keep(Tables<Value>& tables, NodeId goal, const std::vector<Value>& found) {
  if (tables.values.size() + found.size() > tables.values.capacity() && !tables.values.empty()) {
    std::ranges::fill(tables.starts, tables.kAbsent);
    tables.values.clear();
  }
  tables.starts[index(goal)] = static_cast<std::uint32_t>(tables.values.size());
  tables.values.insert(tables.values.end(), found.begin(), found.end());
}

void WayCache::search(NodeId goal) {
  const Map& map = graph_.map(graph_.node(goal).map);
  found_steps_.resize(map.node_count);
  found_distances_.assign(map.node_count, std::numeric_limits<float>::infinity());
  found_distances_[index(goal) - map.first_node] = 0;
  const std::span<const Lane> first_lanes = graph_.lanes(id_at<NodeId>(map.first_node));
  prefetch(first_lanes.data(), std::min<std::size_t>(map.node_count, 256) * 4 * sizeof(Lane));
  // Floats that are not negative sort as their bits do, so a distance and its node compare as one integer.
  // The queue is kept in order by hand: it is short, and most that join it belong near its end.
  queue_.assign(1, index(goal));
  for (std::size_t head = 0; head < queue_.size();) {
    const auto reached = std::bit_cast<float>(static_cast<std::uint32_t>(queue_[head] >> 32));
    const auto at = id_at<NodeId>(queue_[head++] & UINT32_MAX);
    if (reached > found_distances_[index(at) - map.first_node]) continue;
    for (const Lane& lane : graph_.lanes(at)) {
      const std::size_t neighbour = index(lane.to) - map.first_node;
      const float further = reached + lane.length_px;
      if (further >= found_distances_[neighbour] || closed_.is_closed(lane)) continue;
      found_distances_[neighbour] = further;
      found_steps_[neighbour] = static_cast<std::uint16_t>(index(at) - map.first_node);
      const std::uint64_t entry = std::uint64_t{std::bit_cast<std::uint32_t>(further)} << 32 | index(lane.to);
      std::size_t place = queue_.size();
      for (queue_.push_back(entry); place > head && entry < queue_[place - 1]; --place)
        queue_[place] = queue_[place - 1];
      queue_[place] = entry;
    }
  }
}

WayCache::Ways WayCache::to(NodeId goal) {
  if (!steps_.has(goal)) {
    search(goal);
    keep(steps_, goal, found_steps_);
  }
  return {steps_.of(goal), graph_.map(graph_.node(goal).map).first_node};
}

double WayCache::distance_px(NodeId from, NodeId to) {
  if (graph_.portals(to).empty() && !graph_.portals(from).empty()) std::swap(from, to);
  if (graph_.portals(to).empty()) {
    double px = 0;
    for (const Ways ways = this->to(to); from != to; from = ways.next(from))
      px += distance(graph_.node(from).at, graph_.node(ways.next(from)).at);
    return px;
  }
  if (!door_distances_.has(to)) {
    search(to);
    keep(door_distances_, to, found_distances_);
  }
  return door_distances_.of(to)[index(from) - graph_.map(graph_.node(to).map).first_node];
}

}  // namespace world_npc
