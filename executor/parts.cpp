#include "executor/parts.h"

#include <algorithm>

namespace world_npc::executor {
namespace {

std::uint64_t errand_id(const Orders& orders, NpcId npc) {
  const Errand* errand = orders.errand(npc);
  return errand != nullptr ? errand->id : 0;
}

}  // namespace

Pace Parts::pace(double time_scale) const {
  const GameClock clock = stage.calendar().game_clock().value_or(GameClock{});
  return {time_scale, clock.day_length_minutes, clock.paused};
}

Snapshot Parts::snapshot(MapId map, double time_scale) const {
  std::vector<NpcId> npcs(motion.on_map(map).begin(), motion.on_map(map).end());
  std::ranges::sort(npcs);
  Snapshot taken{pace(time_scale), stage.calendar().reading(stage.now())};
  taken.npcs.reserve(npcs.size());
  for (const NpcId npc : npcs) taken.npcs.push_back(motion.view(npc));
  return taken;
}

void Parts::announce_maps(double time_scale) {
  for (std::size_t map = 0; map < stage.town.graph.maps().size(); ++map) {
    stage.emit(id_at<MapId>(map), snapshot(id_at<MapId>(map), time_scale));
  }
}

void Parts::enter_the_rest(Motion::Debut debut) {
  for (std::size_t position = 0; position < stage.town.npcs.size(); ++position) {
    const auto npc = id_at<NpcId>(position);
    if (!motion.body(npc).present && orders.is_present(npc)) days.enter(npc, debut);
  }
}

void Parts::adopt_residents(const Parts& before, const Edit& edit) {
  residents.adopt(before.residents, edit);
  for (const std::string& user_id : residents.ids()) {
    programs.resident_moved(user_id);
    scenes.resident_moved(user_id);
  }
}

void Parts::adopt_requests(const Parts& before, const Edit& edit) {
  for (std::size_t was = 0; stage.options.has_model && was < edit.before().npcs.size(); ++was) {
    if (const auto npc = edit.npc(id_at<NpcId>(was))) requests.adopt(*npc, before.requests, id_at<NpcId>(was));
  }
}

void Parts::populate(Parts* before, double time_scale) {
  if (before == nullptr) {
    enter_the_rest(Motion::Debut::silent);
  } else {
    const Edit edit(before->stage.town, stage.town);
    before->dialogs.announce_jump();
    before->for_each_present([&](NpcId npc) { before->motion.remove(npc, std::nullopt); });
    adopt_residents(*before, edit);
    encounters.adopt(before->encounters, edit);
    enter_the_rest(Motion::Debut::silent);
    adopt_requests(*before, edit);
  }
  announce_maps(time_scale);
  for_each_present([&](NpcId npc) { days.announce_plan(npc); });
}

bool Parts::carry_on(Parts& before, NpcId was, const Edit& edit) {
  const auto npc = edit.npc(was);
  if (!npc || !orders.is_present(*npc) || errand_id(orders, *npc) != errand_id(before.orders, was)) return false;
  const Npc& becomes = stage.town.npc(*npc);
  if (!edit.leaves_alone(edit.before().npc(was), becomes)) return false;
  if (becomes.is_placed()) {
    schedules.start_day(*npc);
    return programs.carry(*npc, before.programs, was, edit);
  }
  auto plans = before.schedules.carry(was, edit, becomes);
  auto body = before.motion.carry(was, edit, motion, becomes);
  if (!plans || !body || plans->date != stage.today()) return false;
  schedules.adopt(*npc, std::move(*plans));
  motion.adopt(*npc, std::move(*body));
  programs.follow(*npc);
  requests.start_day(*npc);
  stage.timers.set(Alarm::encounter, *npc, stage.now());
  if (edit.renames_a_place_in(*before.schedules.plan(was))) days.announce_plan(*npc);
  return true;
}

void Parts::succeed(Parts& before) {
  const Edit edit(before.stage.town, stage.town);
  adopt_residents(before, edit);
  encounters.adopt(before.encounters, edit);
  before.for_each_present([&](NpcId was) {
    if (!carry_on(before, was, edit)) before.motion.remove(was, Passage::reload);
  });
  for (const Holds::Hold& hold : before.holds.all()) {
    if (before.motion.body(hold.npc).present) holds.add({hold.user_id, *edit.npc(hold.npc), hold.kind});
  }
  dialogs.adopt(before.dialogs, edit);
  enter_the_rest(Motion::Debut::reload);
  adopt_requests(before, edit);
  sweep.notices_changed();
}

}  // namespace world_npc::executor
