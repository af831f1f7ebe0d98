#include "executor/state/checkpoint.h"
#include "executor/state/world_state.h"

namespace world_npc::executor {
namespace {

auto no_game_clock() {
  return refuse(refused::kConflict, "the world has no game clock: its calendar is the wall clock");
}

}  // namespace

void SaveClock::run(WorldState& world) const {
  if (is_last) world->update.finish();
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
  world.skip_to(calendar_of(*world.town(), world.now(), to, world.pace().paused));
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
  world.update({.reviews = true, .snapshots = true});
  SaveClock().run(world);
  return {};
}

void SetFrozen::run(WorldState& world) const {
  if (frozen == world.is_frozen) return;
  world.save_clock(true);
  world.is_frozen = frozen;
  world.save_clock();
  world.update({.snapshots = true});
}

Record TakeCheckpoint::run(WorldState& world) const {
  world->scenes.before_edit();
  SaveClock{.is_last = true}.run(world);
  return write_checkpoint(*world);
}

void LoadSave::run(WorldState& world) const {
  Record way_back = TakeCheckpoint().run(world);
  world.save_clock(true);
  world->context.output.undo.push_back(std::move(way_back));
  world.town_before_load = world.town();
  world->context.records.replace_all(records);
  SavedClock clock = *SavedClock::find_in(records);
  if (keeps_time) clock.now = world.now();
  world.take_up_records(town, clock);
}

void SetTimeScale::run(WorldState& world) const {
  if (std::exchange(world.time_scale, scale) != scale) world.update({.snapshots = true});
}

}  // namespace world_npc::executor
