#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/geometry.h"
#include "base/id_index.h"
#include "base/ids.h"
#include "worldgraph/landmarks.h"

namespace world_npc {

using Polygon = std::vector<Point>;

struct Map {
  // Up to here a search of the whole map is quick, and worth keeping for each goal.
  static constexpr std::uint32_t kMostNodesIfSmall = 1024;

  std::string id;
  std::string name;
  std::vector<Polygon> obstacles;
  std::uint32_t first_node = 0;  // A map's nodes are numbered together.
  std::uint32_t node_count = 0;
  std::vector<NodeId> doors;  // Its nodes that have a portal.

  [[nodiscard]] bool is_large() const { return node_count > kMostNodesIfSmall; }
};

struct Node {
  Point at;
  MapId map{};
  std::uint32_t island = 0;  // Nodes that lanes join, without a portal, share this number.
};

struct Lane {
  NodeId to{};
  float length_px = 0;
};

struct Portal {
  NodeId to{};
  std::int32_t duration_ms = 0;
};

// The maps that an NPC may enter.
struct MapSet {
  std::vector<MapId> only;  // Sorted. Empty means every map.

  [[nodiscard]] bool contains(MapId map) const { return only.empty() || std::ranges::binary_search(only, map); }
  friend bool operator==(const MapSet&, const MapSet&) = default;
};

// Where NPCs can walk. Built once; after finish() it is read-only and safe from any thread. Copies share it.
class Graph {
 public:
  // Each gives nullopt if the id is taken. A node joins the map that was added last.
  std::optional<MapId> add_map(Map map);
  std::optional<NodeId> add_node(std::string id, Point at);
  // Both are two-way. An edge joins nodes of one map.
  void add_edge(NodeId a, NodeId b);
  void add_portal(NodeId a, NodeId b, std::int32_t duration_ms);
  void finish();

  [[nodiscard]] std::span<const Map> maps() const { return parts_->maps; }
  [[nodiscard]] const Map& map(MapId id) const { return parts_->maps[index(id)]; }
  [[nodiscard]] const IdIndex<MapId>& map_ids() const { return parts_->map_ids; }

  [[nodiscard]] std::size_t node_count() const { return parts_->nodes.size(); }
  [[nodiscard]] const Node& node(NodeId id) const { return parts_->nodes[index(id)]; }
  [[nodiscard]] const std::string& node_name(NodeId id) const { return parts_->node_names[index(id)]; }
  [[nodiscard]] const IdIndex<NodeId>& node_ids() const { return parts_->node_ids; }

  [[nodiscard]] std::span<const Lane> lanes(NodeId from) const { return parts_->lanes.of(from); }
  [[nodiscard]] std::span<const Portal> portals(NodeId from) const { return parts_->portals.of(from); }

  // Empty unless a map is large.
  [[nodiscard]] const Landmarks& landmarks() const { return parts_->landmarks; }

  // Each edge is two lanes.
  [[nodiscard]] std::size_t lane_count() const { return parts_->lanes.links.size(); }
  [[nodiscard]] std::size_t number_of(const Lane& lane) const {
    return static_cast<std::size_t>(&lane - parts_->lanes.links.data());
  }

  // The islands that can be reached from `start` without leaving `maps`, sorted. `islands`, if given, has one for each
  // node in place of its own.
  [[nodiscard]] std::vector<std::uint32_t> reachable_islands(NodeId start, const MapSet& maps,
                                                             std::span<const std::uint32_t> islands = {}) const;

 private:
  // Each node's links, side by side in one array.
  template <class Link>
  struct Links {
    std::vector<std::pair<NodeId, Link>> added;
    std::vector<std::uint32_t> starts;
    std::vector<Link> links;

    void pack(std::size_t node_count);
    [[nodiscard]] std::span<const Link> of(NodeId node) const {
      return {links.data() + starts[index(node)], links.data() + starts[index(node) + 1]};
    }
  };

  void number_islands();

  struct Parts {
    std::vector<Map> maps;
    std::vector<Node> nodes;
    std::vector<std::string> node_names;
    IdIndex<MapId> map_ids;
    IdIndex<NodeId> node_ids;
    Links<Lane> lanes;
    Links<Portal> portals;
    Landmarks landmarks;
  };

  std::shared_ptr<Parts> parts_ = std::make_shared<Parts>();
};

}  // namespace world_npc
