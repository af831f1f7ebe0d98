#include "importers/tiled/check_walls.h"

#include <fmt/format.h>

#include "base/json_fields.h"
#include "base/text.h"
#include "importers/tiled/ids.h"
#include "town/footprints.h"
#include "worldgraph/obstacle_index.h"

namespace world_npc::tiled {
namespace {

constexpr std::size_t kMaxWallName = 300;  // More than in_quotes shows: an engine's name for it is a long path.

std::optional<MapId> find_map(const Graph& graph, std::string_view name) {
  if (const auto exact = graph.map_ids().find(name)) return exact;
  for (std::size_t at = 0; at < graph.maps().size(); ++at) {
    if (is_same_name(graph.maps()[at].name, name)) return id_at<MapId>(at);
  }
  return graph.map_ids().find(slug(name));
}

std::string describe_wall(const TiledMap& map, std::size_t wall) {
  const std::string name = one_line(first_characters(map.drawn_by[wall]["name"].text(), kMaxWallName));
  const Point corner = map.obstacles[wall][0];
  return fmt::format("the wall {}with a corner at [{}, {}]", name.empty() ? "" : '"' + name + "\", ", corner.x,
                     corner.y);
}

}  // namespace

Diagnostics check_walls(const Town& town, const TiledMap& map) {
  const Graph& graph = town.graph;
  JsonProblems problems(map.file);
  const auto id = find_map(graph, map.name);
  if (!id) {
    problems.error({}, "unknown_map", "the world has no map " + in_quotes(map.name),
                   "name the file after the map's id, or import it first");
    return problems.all();
  }
  const Npc* widest = widest_npcs(town)[index(*id)];
  const double radius = widest != nullptr ? widest->radius : 0;
  const ObstacleIndex walls(map.obstacles);
  const auto check = [&](NodeId from, NodeId to, const std::string& what) {
    const auto wall = walls.touching(graph.node(from).at, graph.node(to).at, radius);
    if (!wall) return;
    problems.add({.code = "collision",
                  .file = map.file,
                  .message = fmt::format("{} touches {}", what, describe_wall(map, *wall)),
                  .hint = fmt::format("keep the wall {} pixels clear of it, or import the map again", radius)});
  };
  for (const Location& place : town.locations) {
    if (place.map != *id) continue;
    for (const NodeId spot : place.spots)
      check(spot, spot, fmt::format("the spot {} of {}", in_quotes(graph.node_name(spot)), in_quotes(place.name)));
  }
  for (std::size_t at = 0; at < graph.map(*id).node_count; ++at) {
    const auto from = id_at<NodeId>(graph.map(*id).first_node + at);
    for (const Lane& lane : graph.lanes(from)) {
      if (lane.to <= from) continue;
      check(
          from, lane.to,
          fmt::format("the edge from {} to {}", in_quotes(graph.node_name(from)), in_quotes(graph.node_name(lane.to))));
    }
  }
  return problems.all();
}

}  // namespace world_npc::tiled
