#include "executor/lookahead.h"

#include <ranges>

#include "base/prefetch.h"
#include "executor/parts.h"

// Each step reads only what the steps before it have asked for.
namespace world_npc::executor {
namespace {

constexpr std::size_t kFewestNpcs = 2000;  // A smaller town fits in the cache.

void own_records(const Parts& parts, NpcId npc) {
  prefetch(&parts.motion.body(npc), sizeof(Motion::Body));
  prefetch(&parts.stage.town.npc(npc), 64);
  parts.schedules.prefetch_days(npc);
}

void plan_and_route(const Parts& parts, NpcId npc) {
  const Motion::Body& body = parts.motion.body(npc);
  parts.schedules.prefetch_activity(npc);
  if (body.en_route() || body.action.as<Perform>() != nullptr)
    prefetch(body.route.data() + (body.en_route() ? body.leg_end : 0), 128);
  prefetch(&parts.stage.town.range_of(parts.stage.town.npc(npc)));
}

void maps_and_next_leg(const Parts& parts, NpcId npc) {
  const Motion::Body& body = parts.motion.body(npc);
  for (const RouteStep& step : body.route | std::views::drop(body.leg_end) | std::views::take(16)) {
    prefetch(&parts.stage.town.graph.node(step.node));
    if (step.is_portal()) break;
  }
  prefetch(parts.stage.town.range_of(parts.stage.town.npc(npc)).maps.only.data());
}

// Where its plan wants it, if anywhere.
LocationId aim(const Parts& parts, NpcId npc) {
  const Motion::Body& body = parts.motion.body(npc);
  if (body.spot == kNo<NodeId> || body.en_route()) return kNo<LocationId>;
  return parts.schedules.activity(npc).location;
}

void spots(const Parts& parts, NpcId npc) {
  const LocationId place = aim(parts, npc);
  if (place == kNo<LocationId>) return;
  const Motion& motion = parts.motion;
  const Motion::Body& body = motion.body(npc);
  const NodeId first = motion.spots().of(place).front();
  motion.spots().prefetch_crowd(first);
  motion.spots().prefetch_crowd(body.spot);
  if (place == body.destination) return;
  prefetch(&parts.stage.town.graph.node(body.spot));
  for (const NodeId spot : motion.spots().of(place) | std::views::take(4)) motion.router().ways().prefetch_start(spot);
}

void ways(const Parts& parts, NpcId npc) {
  const LocationId place = aim(parts, npc);
  if (place == kNo<LocationId> || place == parts.motion.body(npc).destination) return;
  const NodeId spot = parts.motion.spots().choose(parts.stage.town.npc(npc), place);
  prefetch(&parts.stage.town.graph.node(spot));
  parts.motion.router().ways().prefetch_ways(spot);
}

}  // namespace

void lookahead(const Parts& parts) {
  if (parts.stage.town.npcs.size() < kFewestNpcs) return;
  const auto step = [&](std::size_t turns, const auto& load) {
    if (const NpcId npc = parts.stage.timers.upcoming(turns); npc != kNo<NpcId>) load(parts, npc);
  };
  step(9, own_records);
  step(7, plan_and_route);
  step(5, maps_and_next_leg);
  step(3, spots);
  step(1, ways);
}

}  // namespace world_npc::executor
