#include "worldgraph/graph.h"

#include <numeric>
#include <set>

namespace world_npc {

std::optional<MapId> Graph::add_map(Map map) {
  const auto id = id_at<MapId>(parts_->maps.size());
  const bool fresh = parts_->map_ids.add(map.id, id);
  map.first_node = static_cast<std::uint32_t>(parts_->nodes.size());
  // Kept even under a taken id, so that its nodes are still checked.
  parts_->maps.push_back(std::move(map));
  return fresh ? std::optional(id) : std::nullopt;
}

std::optional<NodeId> Graph::add_node(std::string id, Point at) {
  const auto node = id_at<NodeId>(parts_->nodes.size());
  if (!parts_->node_ids.add(id, node)) return std::nullopt;
  parts_->nodes.push_back({at, id_at<MapId>(parts_->maps.size() - 1)});
  parts_->node_names.push_back(std::move(id));
  ++parts_->maps.back().node_count;
  return node;
}

void Graph::add_edge(NodeId a, NodeId b) {
  const auto length = static_cast<float>(distance(node(a).at, node(b).at));
  parts_->lanes.added.push_back({a, {b, length}});
  parts_->lanes.added.push_back({b, {a, length}});
}

void Graph::add_portal(NodeId a, NodeId b, std::int32_t duration_ms) {
  parts_->portals.added.push_back({a, {b, duration_ms}});
  parts_->portals.added.push_back({b, {a, duration_ms}});
}

template <class Link>
void Graph::Links<Link>::pack(std::size_t node_count) {
  starts.assign(node_count + 1, 0);
  for (const auto& entry : added) ++starts[index(entry.first) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  links.resize(added.size());
  std::vector<std::uint32_t> next = starts;
  for (const auto& [from, link] : added) links[next[index(from)]++] = link;
  added = decltype(added)();
}

void Graph::finish() {
  parts_->lanes.pack(parts_->nodes.size());
  parts_->portals.pack(parts_->nodes.size());
  number_islands();
  for (std::size_t i = 0; i < parts_->nodes.size(); ++i) {
    if (!portals(id_at<NodeId>(i)).empty()) parts_->maps[index(parts_->nodes[i].map)].doors.push_back(id_at<NodeId>(i));
  }
  if (std::ranges::any_of(maps(), &Map::is_large)) parts_->landmarks = Landmarks(*this);
}

// An island's number is that of its first node.
void Graph::number_islands() {
  std::vector<bool> seen(parts_->nodes.size());
  std::vector<NodeId> todo;
  for (std::uint32_t first = 0; first < parts_->nodes.size(); ++first) {
    for (todo.push_back(NodeId{first}); !todo.empty();) {
      const NodeId at = todo.back();
      todo.pop_back();
      if (seen[index(at)]) continue;
      seen[index(at)] = true;
      parts_->nodes[index(at)].island = first;
      for (const Lane& lane : lanes(at)) todo.push_back(lane.to);
    }
  }
}

std::vector<std::uint32_t> Graph::reachable_islands(NodeId start, const MapSet& maps,
                                                    std::span<const std::uint32_t> islands) const {
  const auto island_of = [&](NodeId id) { return islands.empty() ? node(id).island : islands[index(id)]; };
  std::set<std::uint32_t> reached;
  for (std::vector<NodeId> todo{start}; !todo.empty();) {
    const NodeId at = todo.back();
    todo.pop_back();
    if (!maps.contains(node(at).map) || !reached.insert(island_of(at)).second) continue;
    for (const NodeId door : map(node(at).map).doors) {
      if (island_of(door) != island_of(at)) continue;
      for (const Portal& portal : portals(door)) todo.push_back(portal.to);
    }
  }
  return {reached.begin(), reached.end()};
}

}  // namespace world_npc
