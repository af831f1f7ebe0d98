#include "executor/state/lookahead.h"

#include <ranges>

#include "base/prefetch.h"
#include "executor/state/systems.h"

// Each step reads only what the steps before it have asked for.
namespace world_npc::executor {
namespace {

constexpr std::size_t kFewestNpcs = 2000;  // A smaller town fits in the cache.

void own_records(const Systems& systems, NpcId npc) {
  prefetch(&systems.motion.body(npc), sizeof(Motion::Body));
  prefetch(&systems.context.town().npc(npc), 64);
  systems.schedules.prefetch_schedule(npc);
}

void plan_and_route(const Systems& systems, NpcId npc) {
  const Motion::Body& body = systems.motion.body(npc);
  systems.schedules.prefetch_activity(npc);
  if (body.en_route()) prefetch(body.route.data() + body.leg_end, 128);
  if (body.action.as<Perform>() != nullptr) prefetch(&systems.context.town().range_of(systems.context.town().npc(npc)));
}

void maps_and_next_leg(const Systems& systems, NpcId npc) {
  const Motion::Body& body = systems.motion.body(npc);
  for (const RouteStep& step : body.route | std::views::drop(body.leg_end) | std::views::take(16)) {
    prefetch(&systems.context.town().graph.node(step.node));
    if (step.is_portal()) break;
  }
  if (body.action.as<Perform>() == nullptr) return;
  // A null pointer would cost a walk of the page tables each time.
  const MapSet& maps = systems.context.town().range_of(systems.context.town().npc(npc)).maps;
  if (!maps.only.empty()) prefetch(maps.only.data());
}

// Where its plan wants it, if anywhere.
LocationId aim(const Systems& systems, NpcId npc) {
  const Motion::Body& body = systems.motion.body(npc);
  if (body.spot == kNo<NodeId> || body.en_route()) return kNo<LocationId>;
  return systems.schedules.activity(npc).location;
}

void spots(const Systems& systems, NpcId npc) {
  const LocationId place = aim(systems, npc);
  if (place == kNo<LocationId>) return;
  const Motion& motion = systems.motion;
  const Motion::Body& body = motion.body(npc);
  const NodeId first = motion.spots().of(place).front();
  motion.spots().prefetch_crowd(first);
  motion.spots().prefetch_crowd(body.spot);
  if (place == body.destination) return;
  prefetch(&systems.context.town().graph.node(body.spot));
  for (const NodeId spot : motion.spots().of(place) | std::views::take(4)) motion.router().ways().prefetch_start(spot);
}

void ways(const Systems& systems, NpcId npc) {
  const LocationId place = aim(systems, npc);
  if (place == kNo<LocationId> || place == systems.motion.body(npc).destination) return;
  const NodeId spot = systems.motion.spots().choose(systems.context.town().npc(npc), place);
  prefetch(&systems.context.town().graph.node(spot));
  systems.motion.router().ways().prefetch_ways(spot);
}

// Where it is about to settle, if it may talk there.
LocationId arrival(const Systems& systems, NpcId npc) {
  const Motion::Body& body = systems.motion.body(npc);
  const bool arrives =
      systems.context.options.social_enabled && !body.en_route() && body.action.as<Perform>() == nullptr;
  return arrives ? body.destination : kNo<LocationId>;
}

}  // namespace

void lookahead(const Systems& systems) {
  if (systems.context.town().npcs.size() < kFewestNpcs) return;
  const auto step = [&](std::size_t turns, const auto& load) {
    if (const NpcId npc = systems.context.timers.upcoming(turns); npc != kNo<NpcId>) load(systems, npc);
  };
  step(9, own_records);
  step(7, plan_and_route);
  step(5, maps_and_next_leg);
  step(3, spots);
  step(1, ways);
  const auto on_arrival = [&](std::size_t turns, const auto& load) {
    step(turns, [&](const Systems&, NpcId npc) {
      if (const LocationId place = arrival(systems, npc); place != kNo<LocationId>) load(npc, place);
    });
  };
  on_arrival(6, [&](NpcId npc, LocationId place) { systems.encounters.prefetch_place(npc, place); });
  on_arrival(4, [&](NpcId npc, LocationId place) { systems.encounters.prefetch_company(npc, place); });
  on_arrival(2, [&](NpcId, LocationId place) { systems.encounters.prefetch_partner(place); });
}

}  // namespace world_npc::executor
