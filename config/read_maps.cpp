#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/text.h"
#include "config/world_reader.h"
#include "town/footprints.h"
#include "worldgraph/obstacle_index.h"

namespace world_npc::config {
namespace {

Polygon read_obstacle(WorldReader& reader, const Json& json) {
  JsonFields fields(json, "an obstacle", reader.problems);
  fields.require({"polygon"});
  const Json corners = fields.array("polygon", kMaxPolygonCorners);
  Polygon polygon;
  for (const Json& corner : corners) {
    if (const auto point = reader.problems.point(corner, "polygon")) polygon.push_back(*point);
  }
  if (corners.exists() && corners.size() < 3) {
    reader.problems.error(corners, "bad_polygon", "a polygon needs three corners or more", "add corners as [x, y]");
  }
  fields.check_keys();
  return polygon.size() == corners.size() ? polygon : Polygon();
}

void read_node(WorldReader& reader, const Json& json) {
  JsonFields fields(json, "a node", reader.problems);
  fields.require({"x", "y"});
  std::string id = reader.id(fields);
  const Point at{fields.number("x", -kMaxCoordinate, kMaxCoordinate).value_or(0),
                 fields.number("y", -kMaxCoordinate, kMaxCoordinate).value_or(0)};
  if (!id.empty() && !reader.town.graph.add_node(std::move(id), at)) reader.report_repeated(fields.get("id"), "node");
  fields.check_keys();
}

// Returns its edges, which are read once every node is known.
Json read_map(WorldReader& reader, const Json& json) {
  JsonFields fields(json, "a map", reader.problems);
  fields.require({"nodes"});
  Map map{reader.id(fields), reader.name(fields)};
  if (map.name.empty()) map.name = map.id;
  for (const Json& obstacle : fields.array("obstacles", kMaxObstaclesPerMap)) {
    map.obstacles.push_back(read_obstacle(reader, obstacle));
  }
  const bool has_id = !map.id.empty();
  if (!reader.town.graph.add_map(std::move(map)) && has_id) reader.report_repeated(fields.get("id"), "map");
  read_scene(reader, fields, id_at<MapId>(reader.town.graph.maps().size() - 1));
  for (const Json& node : fields.array("nodes", kMaxNodesPerMap)) read_node(reader, node);
  Json edges = fields.array("edges", kMaxEdgesPerMap);
  fields.check_keys();
  return edges;
}

void read_edge(WorldReader& reader, const Json& edge, MapId map) {
  Graph& graph = reader.town.graph;
  if (!edge.is_array() || edge.size() != 2) {
    return reader.problems.error(edge, "wrong_type", "an edge must name two nodes", R"(write it as ["a", "b"])");
  }
  const auto from = reader.node(edge.at(0));
  const auto to = reader.node(edge.at(1));
  if (!from || !to) return;
  for (const NodeId end : {*from, *to}) {
    if (graph.node(end).map == map) continue;
    return reader.problems.error(edge, "wrong_map",
                                 fmt::format("the node {} is not on this map", in_quotes(graph.node_name(end))),
                                 "join maps with a portal");
  }
  graph.add_edge(*from, *to);
}

void read_portal(WorldReader& reader, const Json& json) {
  JsonFields fields(json, "a portal", reader.problems);
  fields.require({"from", "to"});
  const auto from = reader.node(fields.get("from"));
  const auto to = reader.node(fields.get("to"));
  const double seconds = fields.number("seconds", 0, 86'400).value_or(0.5);
  fields.check_keys();
  if (!from || !to) return;
  if (from == to) return reader.problems.error(json, "bad_portal", "a portal leads to itself", "name two nodes");
  reader.town.graph.add_portal(*from, *to, static_cast<std::int32_t>(std::lround(seconds * 1000)));
}

void check_map_clearance(WorldReader& reader, const Json& json, const Map& map, const Npc* widest,
                         const std::vector<bool>& is_spot) {
  const Graph& graph = reader.town.graph;
  JsonProblems already_reported;
  JsonFields fields(json, "a map", already_reported);
  const ObstacleIndex obstacles(map.obstacles);
  const double radius = widest != nullptr ? widest->radius : 0;
  const auto find_node = [&](const Json& id) { return graph.node_ids().find(trim(id.text())); };
  const auto check = [&](const Json& at, NodeId from, NodeId to) {
    const auto hit = obstacles.touching(graph.node(from).at, graph.node(to).at, radius);
    if (!hit) return;
    const std::string what = from == to ? "the standing spot " + in_quotes(graph.node_name(from))
                                        : fmt::format("the edge from {} to {}", in_quotes(graph.node_name(from)),
                                                      in_quotes(graph.node_name(to)));
    const Point corner = map.obstacles[*hit][0];
    reader.problems.error(
        at, "collision", fmt::format("{} touches the obstacle with a corner at [{}, {}]", what, corner.x, corner.y),
        widest == nullptr
            ? "move it clear"
            : fmt::format("keep it {} pixels clear: that is the radius of {}, the widest NPC allowed here", radius,
                          in_quotes(widest->id)));
  };
  for (const Json& node : fields.array("nodes", kMaxNodesPerMap)) {
    const auto id = find_node(JsonFields(node, "a node", already_reported).get("id"));
    if (id && is_spot[index(*id)] && &graph.map(graph.node(*id).map) == &map) check(node, *id, *id);
  }
  for (const Json& edge : fields.array("edges", kMaxEdgesPerMap)) {
    const auto from = find_node(edge.at(0));
    const auto to = find_node(edge.at(1));
    if (from && to && from != to && graph.node(*from).map == graph.node(*to).map) check(edge, *from, *to);
  }
}

}  // namespace

void read_maps(WorldReader& reader, const Json& maps, const Json& portals) {
  std::vector<Json> edges;
  for (const Json& map : maps) edges.push_back(read_map(reader, map));
  for (std::size_t map = 0; map < edges.size(); ++map) {
    for (const Json& edge : edges[map]) read_edge(reader, edge, id_at<MapId>(map));
  }
  for (const Json& portal : portals) read_portal(reader, portal);
  reader.town.graph.finish();
}

void check_clearance(WorldReader& reader, const Json& maps) {
  Town& town = reader.town;
  std::vector<bool> is_spot(town.graph.node_count());
  for (const Location& place : town.locations) {
    for (const NodeId spot : place.spots) is_spot[index(spot)] = true;
  }
  const auto widest = widest_npcs(town);
  std::size_t position = 0;
  for (const Json& json : maps) {
    const Map& map = town.graph.maps()[position];
    if (!map.obstacles.empty()) check_map_clearance(reader, json, map, widest[position], is_spot);
    town.clear_radii.push_back(widest[position] != nullptr ? widest[position]->radius : 0);
    ++position;
  }
}

}  // namespace world_npc::config
