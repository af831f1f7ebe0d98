#include "executor/core/town_diff.h"

#include <algorithm>
#include <tuple>

#include "worldgraph/router.h"

namespace world_npc::executor {
namespace {

// What `find` gives for each id. Empty if that is the id itself for all.
template <class Id>
std::vector<Id> table_of(std::size_t count, const auto& find) {
  std::vector<Id> table;
  bool differs = false;
  for (std::size_t position = 0; position < count; ++position)
    differs |= table.emplace_back(find(id_at<Id>(position)).value_or(kNo<Id>)) != id_at<Id>(position);
  return differs ? std::move(table) : std::vector<Id>();
}

}  // namespace

PlacesDiff::PlacesDiff(const Town& before, const Town& after) : before_(before), after_(after) {
  if (&before.unedited() == &after.unedited()) return;
  maps_ = table_of<MapId>(before.graph.maps().size(),
                          [&](MapId id) { return after.graph.map_ids().find(before.graph.map(id).id); });
  locations_ = table_of<LocationId>(before.locations.size(),
                                    [&](LocationId id) { return after.location_ids.find(before.location(id).id); });
  nodes_ = table_of<NodeId>(before.graph.node_count(), [&](NodeId id) {
    const Node& was = before.graph.node(id);
    const auto is = after.graph.node_ids().find(before.graph.node_name(id));
    return is && after.graph.node(*is).at == was.at && after.graph.node(*is).map == map(was.map) ? is : std::nullopt;
  });
}

TownDiff::TownDiff(const Town& before, const Town& after) : PlacesDiff(before, after) {
  if (&before == &after) return;
  npcs_ = table_of<NpcId>(before.npcs.size(), [&](NpcId id) { return after.npc_ids.find(before.npc(id).id); });
  const std::vector<bool> is_intact = intact_maps();
  std::vector<bool> is_intact_range;
  for (const Range& range : before.ranges) {
    is_intact_range.push_back(std::ranges::all_of(
        range.islands, [&](std::uint32_t island) { return is_intact[index(before.graph.node(NodeId{island}).map)]; }));
  }
  for (const Npc& was : before.npcs) {
    const auto is = npc(id_at<NpcId>(is_left_alone_.size()));
    is_left_alone_.push_back(is && !was.is_placed() && is_intact_range[was.range] &&
                             was.present == after.npc(*is).present && keeps_behavior(was, after.npc(*is)));
  }
}

// Those that have lost nothing, and whose places are as they were. They may have gained.
std::vector<bool> TownDiff::intact_maps() const {
  const Graph& graph = before().graph;
  std::vector<bool> is_intact(graph.maps().size(), true);
  for (std::size_t position = 0; position < graph.node_count(); ++position) {
    const auto was = id_at<NodeId>(position);
    const auto is_kept = [&](NodeId to, std::int32_t portal_ms) {
      return node(to) && is_joined(after().graph, *node(was), {*node(to), portal_ms});
    };
    if (!node(was) ||
        !std::ranges::all_of(graph.lanes(was), [&](Lane lane) { return is_kept(lane.to, RouteStep::kLane); }) ||
        !std::ranges::all_of(graph.portals(was), [&](Portal portal) { return is_kept(portal.to, portal.duration_ms); }))
      is_intact[index(graph.node(was).map)] = false;
  }
  const auto plain = [](const Location& place) { return std::tie(place.name, place.is_private, place.hours); };
  for (std::size_t position = 0; const Location& was : before().locations) {
    const auto is = location(id_at<LocationId>(position++));
    if (!is || plain(was) != plain(after().location(*is)) ||
        !std::ranges::equal(was.spots, after().location(*is).spots, [&](NodeId a, NodeId b) { return node(a) == b; }))
      is_intact[index(was.map)] = false;
  }
  return is_intact;
}

bool PlacesDiff::keeps_behavior(const Npc& was, const Npc& is) const {
  const auto plain = [](const Npc& n) {
    return std::tie(n.name, n.role, n.speed, n.radius, n.stationary, n.planning, n.meta);
  };
  if (was.is_placed() || is.is_placed()) return was.is_placed() == is.is_placed() && plain(was) == plain(is);
  const auto same_entry = [&](const RoutineEntry& a, const RoutineEntry& b) {
    return std::tie(a.activity.time, a.activity.kind, a.activity.title, a.days, a.fixed, a.when) ==
               std::tie(b.activity.time, b.activity.kind, b.activity.title, b.days, b.fixed, b.when) &&
           location(a.activity.location) == b.activity.location;
  };
  const auto& maps_were = before_.range_of(was).maps.only;
  const MapSet& maps = after_.range_of(is).maps;
  const auto still_allowed = [&](MapId id) { return map(id) && maps.contains(*map(id)); };
  return plain(was) == plain(is) && location(was.home) == is.home &&
         (was.work ? is.work && location(*was.work) == is.work : !is.work) &&
         (was.spot ? is.spot && node(*was.spot) == is.spot : !is.spot) && maps_were.size() == maps.only.size() &&
         std::ranges::all_of(maps_were, still_allowed) && std::ranges::equal(was.routine, is.routine, same_entry);
}

std::optional<Plan> PlacesDiff::plan(const Plan& was, const Npc& owner_was, const Npc& owner) const {
  Plan kept = was;
  for (Activity& activity : kept.activities) {
    const auto place = location(activity.location);
    if (!place || !can_reach(after_, owner, *place)) return std::nullopt;
    // A gathering may be at another's home.
    const bool was_a_guest = !may_visit(before_, owner_was, activity.location);
    if (!was_a_guest && !may_visit(after_, owner, *place)) return std::nullopt;
    if (after_.location(*place).hours != before_.location(activity.location).hours) return std::nullopt;
    activity.location = *place;
  }
  return kept;
}

bool PlacesDiff::renames_a_place_in(const Plan& was) const {
  return std::ranges::any_of(was.activities, [&](const Activity& activity) {
    const auto place = location(activity.location);
    return place && after_.location(*place).name != before_.location(activity.location).name;
  });
}

}  // namespace world_npc::executor
