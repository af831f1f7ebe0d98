#include "executor/state/systems.h"

#include <algorithm>

namespace world_npc::executor {

Pace Systems::pace(double time_scale) const {
  const GameClock clock = context.calendar().game_clock().value_or(GameClock{});
  return {time_scale, clock.day_length_minutes, clock.paused};
}

Snapshot Systems::snapshot(MapId map, double time_scale) const {
  std::vector<NpcId> npcs(motion.on_map(map).begin(), motion.on_map(map).end());
  std::ranges::sort(npcs);
  Snapshot taken{pace(time_scale), context.calendar().reading(context.now())};
  taken.npcs.reserve(npcs.size());
  for (const NpcId npc : npcs) taken.npcs.push_back(motion.view(npc));
  return taken;
}

void Systems::announce_maps(double time_scale) {
  for (std::size_t map = 0; map < context.town.graph.maps().size(); ++map) {
    context.emit(id_at<MapId>(map), snapshot(id_at<MapId>(map), time_scale));
  }
}

// Before anyone's day is planned.
void Systems::carry_over_society(Systems& before, const TownDiff& diff) {
  society.carry_over(before.society, [&](NpcId was) { return diff.npc(was); });
  society_store.carry_over(before.society_store);
  small_talks.carry_over(before.small_talks);
}

void Systems::populate(Systems* before, double time_scale) {
  if (before == nullptr) {
    society_store.load();
    happenings.remind_witnesses();
    controller.enter_the_rest(Motion::Entrance::silent);
  } else {
    const TownDiff diff(before->context.town, context.town);
    before->dialogs.announce_jump();
    carry_over_society(*before, diff);
    before->motion.for_each_present([&](NpcId npc) { before->motion.remove(npc, std::nullopt); });
    interactions.carry_over(before->interactions, diff);
    encounters.carry_over(before->encounters, diff);
    controller.enter_the_rest(Motion::Entrance::silent);
    requests.carry_over(before->requests, diff);
  }
  announce_maps(time_scale);
  motion.for_each_present([&](NpcId npc) { controller.announce_plan(npc); });
  happenings.start_the_authors();
}

void Systems::carry_over(Systems& before) {
  const TownDiff diff(before.context.town, context.town);
  carry_over_society(before, diff);
  interactions.carry_over(before.interactions, diff);
  encounters.carry_over(before.encounters, diff);
  errands.carry_over(before.errands, diff);
  controller.carry_over(before.controller, diff);
  talk_holds.carry_over(before.talk_holds, diff);
  game_holds.carry_over(before.game_holds, diff);
  dialogs.carry_over(before.dialogs, diff);
  controller.enter_the_rest(Motion::Entrance::reload);
  requests.carry_over(before.requests, diff);
  happenings.start_the_authors();
  sweep.notices_changed();
}

}  // namespace world_npc::executor
