#include "executor/state/systems.h"
#include "executor/npcs/attendance.h"
#include "executor/state/checkpoint.h"

#include <algorithm>

namespace world_npc::executor {

Snapshot Systems::snapshot(MapId map, const Pace& pace) const {
  std::vector<NpcId> npcs(motion.on_map(map).begin(), motion.on_map(map).end());
  std::ranges::sort(npcs);
  Snapshot taken{context.world_id(), pace, context.calendar().reading(context.now())};
  taken.npcs.reserve(npcs.size());
  for (const NpcId npc : npcs) taken.npcs.push_back(motion.view(npc));
  crowds.add_views(map, taken.npcs);
  return taken;
}

// Before anyone's day is planned.
void Systems::carry_over_society(Systems& before, const TownDiff& diff) {
  society.carry_over(before.society, [&](NpcId was) { return diff.npc(was); });
  society_store.carry_over(before.society_store);
  small_talks.carry_over(before.small_talks);
}

void Systems::announce_afresh(const Pace& pace) {
  crowds.enter_the_rest(std::nullopt);
  update.begin({.snapshots = true}, pace);
  update.finish();
  crowds.start();
  update.begin({.plans = true}, pace);
  happenings.start_the_authors();
  update.begin({.heeds_blocks = !blocks.empty()}, pace);
}

// Ends what clients see of the town before, and takes over its residents.
void Systems::clear_away(Systems& before, const TownDiff& diff) {
  before.dialogs.announce_jump();
  before.motion.for_each_present([&](NpcId npc) { before.motion.remove(npc, std::nullopt); });
  crowds.clear_away(before.crowds);
  interactions.carry_over(before.interactions, diff);
}

void Systems::take_up(Systems* before, const Json& checkpoint, const Pace& pace) {
  society_store.load();
  happenings.remind_witnesses();
  std::optional<TownDiff> diff;
  if (before != nullptr) clear_away(*before, diff.emplace(before->context.town(), context.town()));
  const std::vector<NpcId> resumed = resume_from(checkpoint, *this);
  controller.enter_the_rest(Motion::Entrance::silent);
  announce_afresh(pace);
  for (const NpcId npc : resumed) controller.review_resumed(npc);
  if (diff) scenes.announce_changes(before->scenes, *diff, std::nullopt);
}

void Systems::jump_from(Systems& before, const TownDiff& diff, const Pace& pace) {
  carry_over_society(before, diff);
  clear_away(before, diff);
  encounters.carry_over(before.encounters, diff);
  controller.enter_the_rest(Motion::Entrance::silent);
  requests.carry_over(before.requests, diff);
  announce_afresh(pace);
}

void Systems::skip_from(Systems& before, const TownDiff& diff, const Pace& pace) {
  carry_over_society(before, diff);
  before.dialogs.announce_jump();
  motion.leave_all_behind();
  // A program's state must agree with its body, so these cannot wait for their turn.
  std::vector<NpcId> actors = programs.actors();
  std::erase_if(actors, [&](NpcId npc) { return !motion.body(npc).present; });
  for (const NpcId npc : actors) {
    before.motion.remove(npc, std::nullopt);
    context.timers.set(Alarm::program, npc, kNever);
  }
  interactions.carry_over(before.interactions, diff);
  encounters.carry_over(before.encounters, diff);
  for (const NpcId npc : actors) controller.follow_skip(npc);
  // They keep no calendar, so they walk on.
  crowds.carry_over(before.crowds);
  happenings.start_the_authors();
  update.begin({.skips = true, .snapshots = true, .plans = true, .heeds_blocks = !blocks.empty()}, pace);
}

void Systems::edit_npc(std::shared_ptr<const Town> edited, NpcId npc) {
  const std::shared_ptr<const Town> before = context.shared_town;
  assert(&edited->unedited() == &before->unedited());
  context.output.retired_towns.push_back(before);
  const Npc& becomes = edited->npc(npc);
  const bool is_here = index(npc) < before->npcs.size() && motion.body(npc).present;
  const bool behaves_alike = is_here && PlacesDiff(*before, *edited).keeps_behavior(before->npc(npc), becomes);
  if (is_here) {
    dialogs.close_all(npc);
    if (!behaves_alike) requests.cancel(npc);
    if (!should_be_present(context.records, becomes) || !motion.is_in_range(npc, *edited))
      controller.leave(npc, Passage::reload);
  }
  if (index(npc) < before->npcs.size()) motion.keep_spot(before->npc(npc), false);

  context.shared_town = std::move(edited);
  context.timers.make_room(context.town().npcs.size());
  holds.make_room(context.town().npcs.size());
  society.edit(context.town(), npc);
  society_store.make_room();
  schedules.make_room();
  motion.make_room();
  motion.keep_spot(becomes, true);
  requests.make_room();
  encounters.make_room();
  programs.edit(npc);

  if (!motion.body(npc).present && should_be_present(context, npc)) {
    controller.enter(npc, Motion::Entrance::reload);
  } else if (motion.body(npc).present && !behaves_alike) {
    controller.start_afresh(npc);
  }
  if (motion.body(npc).present && !blocks.empty()) controller.heed_blocks(npc);
  promises.wake_all();
}

void Systems::carry_over(Systems& before, const TownDiff& diff, const Pace& pace) {
  carry_over_society(before, diff);
  interactions.carry_over(before.interactions, diff);
  encounters.carry_over(before.encounters, diff);
  errands.carry_over(before.errands, diff);
  controller.carry_over(before.controller, diff);
  talk_holds.carry_over(before.talk_holds, diff);
  game_holds.carry_over(before.game_holds, diff);
  dialogs.carry_over(before.dialogs, diff);
  controller.enter_the_rest(Motion::Entrance::reload);
  crowds.carry_over(before.crowds);
  requests.carry_over(before.requests, diff);
  happenings.start_the_authors();
  sweep.notices_changed();
  update.begin({.heeds_blocks = !blocks.empty() || !before.blocks.empty()}, pace);
}

}  // namespace world_npc::executor
