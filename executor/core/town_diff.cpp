#include "executor/core/town_diff.h"

#include <algorithm>
#include <tuple>

namespace world_npc::executor {

std::optional<NpcId> TownDiff::npc(NpcId id) const { return after_.npc_ids.find(before_.npc(id).id); }
std::optional<MapId> TownDiff::map(MapId id) const { return after_.graph.map_ids().find(before_.graph.map(id).id); }

std::optional<LocationId> TownDiff::location(LocationId id) const {
  return after_.location_ids.find(before_.location(id).id);
}

std::optional<NodeId> TownDiff::node(NodeId id) const {
  const Node& was = before_.graph.node(id);
  const auto found = after_.graph.node_ids().find(before_.graph.node_name(id));
  const bool unmoved = found && after_.graph.node(*found).at == was.at && after_.graph.node(*found).map == map(was.map);
  return unmoved ? found : std::nullopt;
}

bool TownDiff::keeps_behavior(const Npc& was, const Npc& is) const {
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

std::optional<Plan> TownDiff::plan(const Plan& was, const Npc& owner) const {
  Plan kept = was;
  for (Activity& activity : kept.activities) {
    const auto place = location(activity.location);
    if (!place || !can_reach(after_, owner, *place)) return std::nullopt;
    // A gathering may be at another's home.
    const bool was_a_guest = !may_visit(before_, before_.npc(*before_.npc_ids.find(owner.id)), activity.location);
    if (!was_a_guest && !may_visit(after_, owner, *place)) return std::nullopt;
    if (after_.location(*place).hours != before_.location(activity.location).hours) return std::nullopt;
    activity.location = *place;
  }
  return kept;
}

bool TownDiff::renames_a_place_in(const Plan& was) const {
  return std::ranges::any_of(was.activities, [&](const Activity& activity) {
    const auto place = location(activity.location);
    return place && after_.location(*place).name != before_.location(activity.location).name;
  });
}

}  // namespace world_npc::executor
