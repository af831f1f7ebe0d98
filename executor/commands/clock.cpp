#include "executor/state/world_state.h"

namespace world_npc::executor {
namespace {

auto no_game_clock() {
  return refuse(refused::kConflict, "the world has no game clock: its calendar is the wall clock");
}

}  // namespace

void SaveClock::run(WorldState& world) const {
  world->programs.save();
  if (is_last) world->society_store.write_all();
  world.save_clock();
}

void Jump::run(WorldState& world) const {
  for (const Record& record : revived) {
    if (world->context.records.find(record.kind, record.key) == nullptr) world->context.records.save(record);
  }
  world.rebuild(world.town(), calendar_of(*world.town(), to.instant, to.reading, world.pace().paused), to.instant,
                is_correction ? Rebuild::as_correction : Rebuild::as_jump);
}

Answer<> SkipTo::run(WorldState& world) const {
  if (!world.calendar().game_clock()) return no_game_clock();
  if (to < world->context.time())
    return refuse(refused::kConflict, "the clock skips forward only, and that time has passed");
  world.save_clock(true);
  world.rebuild(world.town(), calendar_of(*world.town(), world.now(), to, world.pace().paused), world.now(),
                Rebuild::as_jump);
  return {};
}

Answer<> SetPaused::run(WorldState& world) const {
  if (!world.calendar().game_clock()) return no_game_clock();
  if (paused == world.pace().paused) return {};
  world.save_clock(true);
  world->context.set_calendar(calendar_of(*world.town(), world.now(), world->context.time(), paused));
  world->notices.expire();
  world->happenings.expire();
  world->sweep.set_timer();
  world->scenes.review();
  world->errands.wake_all();
  world->promises.wake_all();
  world->motion.for_each_present([&](NpcId npc) {
    world->controller.keep_up_to_date(npc);
    world->controller.review(npc);
  });
  world->announce_maps(world.time_scale);
  SaveClock().run(world);
  return {};
}

void SetTimeScale::run(WorldState& world) const {
  if (std::exchange(world.time_scale, scale) != scale) world->announce_maps(world.time_scale);
}

}  // namespace world_npc::executor
