#include "worldgraph/graph.h"

#include <numeric>
#include <set>

namespace world_npc {

std::optional<MapId> Graph::add_map(Map map) {
  const auto id = id_at<MapId>(maps_.size());
  const bool fresh = map_ids_.add(map.id, id);
  map.first_node = static_cast<std::uint32_t>(nodes_.size());
  // Kept even under a taken id, so that its nodes are still checked.
  maps_.push_back(std::move(map));
  return fresh ? std::optional(id) : std::nullopt;
}

std::optional<NodeId> Graph::add_node(std::string id, Point at) {
  const auto node = id_at<NodeId>(nodes_.size());
  if (!node_ids_.add(id, node)) return std::nullopt;
  nodes_.push_back({at, id_at<MapId>(maps_.size() - 1)});
  node_names_.push_back(std::move(id));
  ++maps_.back().node_count;
  return node;
}

void Graph::add_edge(NodeId a, NodeId b) {
  const auto length = static_cast<float>(distance(node(a).at, node(b).at));
  lanes_.added.push_back({a, {b, length}});
  lanes_.added.push_back({b, {a, length}});
}

void Graph::add_portal(NodeId a, NodeId b, std::int32_t duration_ms) {
  portals_.added.push_back({a, {b, duration_ms}});
  portals_.added.push_back({b, {a, duration_ms}});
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
  lanes_.pack(nodes_.size());
  portals_.pack(nodes_.size());
  number_islands();
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    if (!portals(id_at<NodeId>(i)).empty()) maps_[index(nodes_[i].map)].doors.push_back(id_at<NodeId>(i));
  }
}

// An island's number is that of its first node.
void Graph::number_islands() {
  std::vector<bool> seen(nodes_.size());
  std::vector<NodeId> todo;
  for (std::uint32_t first = 0; first < nodes_.size(); ++first) {
    for (todo.push_back(NodeId{first}); !todo.empty();) {
      const NodeId at = todo.back();
      todo.pop_back();
      if (seen[index(at)]) continue;
      seen[index(at)] = true;
      nodes_[index(at)].island = first;
      for (const Lane& lane : lanes(at)) todo.push_back(lane.to);
    }
  }
}

std::vector<std::uint32_t> Graph::reachable_islands(NodeId start, const MapSet& maps) const {
  std::set<std::uint32_t> reached;
  for (std::vector<NodeId> todo{start}; !todo.empty();) {
    const Node& at = node(todo.back());
    todo.pop_back();
    if (!maps.contains(at.map) || !reached.insert(at.island).second) continue;
    for (const NodeId door : map(at.map).doors) {
      if (node(door).island != at.island) continue;
      for (const Portal& portal : portals(door)) todo.push_back(portal.to);
    }
  }
  return {reached.begin(), reached.end()};
}

}  // namespace world_npc
