#include "executor/npcs/blocks.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/json_writer.h"
#include "executor/records.h"
#include "town/stored_numbers.h"

namespace world_npc::executor {

Blocks::Blocks(WorldContext& context, Router& router) : context_(context), router_(router) {
  if (!empty() || context.records.all(kind::kBlock).empty()) return;
  for (std::size_t map = 0; map < context.town().graph.maps().size(); ++map) {
    if (!on(id_at<MapId>(map)).empty()) close_lanes(id_at<MapId>(map));
  }
}

std::map<std::string, Polygon> Blocks::on(MapId map) const {
  std::map<std::string, Polygon> found;
  const std::string prefix = context_.town().graph.map(map).id + "\n";
  for (const Record& record : context_.records.under(kind::kBlock, prefix)) {
    Polygon polygon;
    for (const Json& corner : context_.records.read(kind::kBlock, record.key)) polygon.push_back(point_in(corner));
    if (!polygon.empty()) found[record.key.substr(prefix.size())] = std::move(polygon);
  }
  return found;
}

void Blocks::close_lanes(MapId map) {
  std::vector<Polygon> polygons;
  for (auto& entry : on(map)) polygons.push_back(std::move(entry.second));
  router_.set_blocks(map, std::move(polygons));
  by_range_and_island_.clear();
}

Answer<> Blocks::set(const SetBlock& command) {
  const auto map = look_up(context_.town().graph.map_ids(), command.map_id, "map");
  if (!map) return fail(map.error());
  const std::string key = command.map_id + "\n" + command.id;
  if (context_.records.find(kind::kBlock, key) == nullptr) {
    if (command.polygon.empty()) return refuse(refused::kNotFound, "the map has no block " + in_quotes(command.id));
    if (context_.records.all(kind::kBlock).size() >= kMax)
      return refuse(refused::kConflict, fmt::format("the world has {} blocks, which is the limit", kMax));
  }
  context_.records.save(
      {std::string(kind::kBlock), key, command.polygon.empty() ? "" : JsonWriter().array(command.polygon).take()});
  close_lanes(*map);
  return {};
}

const Blocks::Places& Blocks::cut_off_from(NpcId npc, NodeId node) const {
  const Town& town = context_.town();
  const ClosedLanes& closed = router_.closed();
  Places& known = by_range_and_island_[{town.npc(npc).range, closed.island(node)}];
  if (known) return known;
  const Range& range = town.range_of(town.npc(npc));
  const std::vector<std::uint32_t> open = closed.reachable_islands(node, range.maps);
  const auto is_open = [&](NodeId spot) { return std::ranges::binary_search(open, closed.island(spot)); };
  std::vector<LocationId> places;
  // Blocks seldom cut a place off, and then there is no need to look at each.
  const bool is_whole = std::ranges::none_of(range.islands, [&](std::uint32_t first) {
    const Map& map = town.graph.map(town.graph.node(NodeId{first}).map);
    for (std::uint32_t each = first; each < map.first_node + map.node_count; ++each) {
      if (town.graph.node(NodeId{each}).island == first && !is_open(NodeId{each})) return true;
    }
    return false;
  });
  for (std::size_t i = 0; !is_whole && i < town.locations.size(); ++i) {
    const std::vector<NodeId>& spots = town.locations[i].spots;
    if (std::ranges::binary_search(range.islands, town.graph.node(spots[0]).island) &&
        std::ranges::none_of(spots, is_open))
      places.push_back(id_at<LocationId>(i));
  }
  return known = std::make_shared<const std::vector<LocationId>>(std::move(places));
}

bool Blocks::note_side(NpcId npc, NodeId node) {
  if (empty()) return sides_.erase(npc) > 0;
  const Places& places = cut_off_from(npc, node);
  const Places before = std::exchange(sides_[npc], places);
  return before ? *before != *places : true;
}

std::span<const LocationId> Blocks::cut_off(NpcId npc) const {
  const Npc& who = context_.town().npc(npc);
  if (empty() || who.is_placed()) return {};
  const auto side = sides_.find(npc);
  return *(side != sides_.end() ? side->second : cut_off_from(npc, context_.town().location(who.home).spots[0]));
}

}  // namespace world_npc::executor
