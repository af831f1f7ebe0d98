#include "executor/state/town_update.h"

#include "executor/state/systems.h"

namespace world_npc::executor {

bool TownUpdate::has(Work work, Phase phase) {
  switch (phase) {
    case Phase::actions: return work.skips || work.reviews;
    case Phase::snapshots: return work.snapshots;
    case Phase::plans: return work.plans;
    case Phase::blocks: return work.heeds_blocks;
    case Phase::done: break;
  }
  return true;
}

void TownUpdate::begin(Work work, const Pace& pace) {
  auto first = Phase::actions;
  while (!has(work, first)) first = id_at<Phase>(index(first) + 1);
  if (first == Phase::done) return;
  if (first <= phase_) cursor_ = 0;
  phase_ = std::min(phase_, first);
  work_ = {work_.skips || work.skips, work_.reviews || work.reviews, work_.snapshots || work.snapshots,
           work_.plans || work.plans, work_.heeds_blocks || work.heeds_blocks};
  pace_ = pace;
  systems_.context.is_a_city() ? systems_.context.timers.set(Alarm::update, systems_.context.now()) : finish();
}

void TownUpdate::visit(std::size_t position) {
  if (phase_ == Phase::snapshots) {
    const auto map = id_at<MapId>(position);
    systems_.context.emit(map, systems_.snapshot(map, pace_));
    return systems_.motion.show(map);
  }
  const auto npc = id_at<NpcId>(position);
  NpcController& controller = systems_.controller;
  if (!systems_.motion.body(npc).present) return;
  if (phase_ == Phase::plans) return controller.announce_plan(npc);
  if (phase_ == Phase::blocks) return controller.heed_blocks(npc);
  if (work_.skips) return controller.follow_skip(npc);
  controller.keep_up_to_date(npc);
  controller.review(npc);
}

void TownUpdate::step() {
  const Town& town = systems_.context.town();
  if (cursor_ < (phase_ == Phase::snapshots ? town.graph.maps().size() : town.npcs.size())) {
    visit(cursor_++);
  } else {
    if (phase_ == Phase::blocks) systems_.errands.wake_all();
    if (phase_ == Phase::blocks) systems_.promises.wake_all();
    cursor_ = 0;
    phase_ = id_at<Phase>(index(phase_) + 1);
    while (!has(work_, phase_)) phase_ = id_at<Phase>(index(phase_) + 1);
    if (!under_way()) work_ = {};
  }
  if (systems_.context.is_a_city())
    systems_.context.timers.set(Alarm::update, under_way() ? systems_.context.now() : kNever);
}

void TownUpdate::finish() {
  while (under_way()) step();
}

}  // namespace world_npc::executor
