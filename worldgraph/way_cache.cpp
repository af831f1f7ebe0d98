#include "worldgraph/way_cache.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <limits>
#include <utility>

namespace world_npc {
namespace {

std::size_t capacity_for(const Graph& graph, std::size_t max_bytes) {
  std::size_t largest = 0;
  std::size_t all_pairs = 0;
  for (const Map& map : graph.maps()) {
    largest = std::max<std::size_t>(largest, map.node_count);
    all_pairs += std::size_t{map.node_count} * map.node_count;
  }
  return std::clamp(max_bytes / (sizeof(NodeId) + sizeof(float)), largest, all_pairs);
}

}  // namespace

WayCache::WayCache(const Graph& graph, const ClosedLanes& closed, std::size_t max_bytes)
    : graph_(graph), closed_(closed), capacity_(capacity_for(graph, max_bytes)), starts_(graph.node_count(), kAbsent) {
  next_.reserve(capacity_);
  distance_px_.reserve(capacity_);
}

void WayCache::clear() {
  for (const NodeId goal : std::exchange(goals_, {})) starts_[index(goal)] = kAbsent;
  free_from_ = 0;
}

void WayCache::make_room(NodeId goal, std::size_t size) {
  const auto drop_those_before = [&](std::size_t end) {
    for (; !goals_.empty(); goals_.pop_front()) {
      std::uint32_t& start = starts_[index(goals_.front())];
      if (start < free_from_ || start >= end) return;
      start = kAbsent;
    }
  };
  if (free_from_ + size > capacity_) {
    drop_those_before(capacity_);
    free_from_ = 0;
  }
  drop_those_before(free_from_ + size);
  goals_.push_back(goal);
  starts_[index(goal)] = static_cast<std::uint32_t>(free_from_);
  free_from_ += size;
  next_.resize(std::max(next_.size(), free_from_));
  distance_px_.resize(next_.size());
}

void WayCache::search(NodeId goal, const Map& map, Ways ways) {
  std::ranges::fill(ways.distance_px, std::numeric_limits<float>::infinity());
  ways.distance_px[index(goal) - map.first_node] = 0;
  const std::span<const Lane> first_lanes = graph_.lanes(id_at<NodeId>(map.first_node));
  prefetch(first_lanes.data(), std::min<std::size_t>(map.node_count, 256) * 4 * sizeof(Lane));
  // Floats that are not negative sort as their bits do, so a distance and its node compare as one integer.
  for (queue_.push_back(index(goal)); !queue_.empty();) {
    std::ranges::pop_heap(queue_, std::greater());
    const auto reached = std::bit_cast<float>(static_cast<std::uint32_t>(queue_.back() >> 32));
    const auto at = id_at<NodeId>(queue_.back() & UINT32_MAX);
    queue_.pop_back();
    if (reached > ways.distance_px[index(at) - map.first_node]) continue;
    for (const Lane& lane : graph_.lanes(at)) {
      const std::size_t neighbour = index(lane.to) - map.first_node;
      const float further = reached + lane.length_px;
      if (further >= ways.distance_px[neighbour] || closed_.is_closed(lane)) continue;
      ways.distance_px[neighbour] = further;
      ways.next[neighbour] = at;
      queue_.push_back(std::uint64_t{std::bit_cast<std::uint32_t>(further)} << 32 | index(lane.to));
      std::ranges::push_heap(queue_, std::greater());
    }
  }
}

WayCache::Ways WayCache::to(NodeId goal) {
  const Map& map = graph_.map(graph_.node(goal).map);
  const bool is_new = starts_[index(goal)] == kAbsent;
  if (is_new) make_room(goal, map.node_count);
  const std::uint32_t start = starts_[index(goal)];
  const Ways ways{{&next_[start], map.node_count}, {&distance_px_[start], map.node_count}};
  if (is_new) search(goal, map, ways);
  return ways;
}

}  // namespace world_npc
