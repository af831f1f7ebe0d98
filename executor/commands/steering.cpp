#include <fmt/format.h>
#include <utility>

#include "executor/state/world_state.h"

namespace world_npc::executor {

Answer<std::string> PostNotice::run(WorldState& world) const {
  return world->notices.post(notice).map([&](const Notice& posted) {
    world->sweep.notices_changed(&posted);
    return posted.id;
  });
}

Answer<> LiftNotice::run(WorldState& world) const {
  return world->notices.lift(id).map([&] { world->sweep.notices_changed(); });
}

Answer<ErrandSent> SendOnErrand::run(WorldState& world) const {
  return world.find_npc(npc_id).and_then([&](NpcId npc) {
    auto sent = world->steering.send(npc, *this);
    world->dialogs.close_unheld(npc);
    return sent;
  });
}

Answer<> CancelErrand::run(WorldState& world) const {
  return world.find_npc(npc_id).and_then([&](NpcId npc) { return world->steering.cancel(npc, errand); });
}

Answer<> SetNpcPresence::run(WorldState& world) const {
  return world.find_npc(npc_id).and_then([&](NpcId npc) {
    return world->controller.set_presence(npc, *this).map([&] { world->dialogs.close_unheld(npc); });
  });
}

Answer<> Reload::run(WorldState& world) const {
  const Town& edited = *town;
  if (edited.id != world.town()->id) {
    return refuse(refused::kConflict, fmt::format("the files now hold the world {}, and this is {}",
                                                  in_quotes(edited.id), in_quotes(world.town()->id)));
  }
  world->scenes.before_edit();
  const auto day_length = [](const Town& t) { return t.clock ? t.clock->day_length_minutes : 0; };
  if (edited.zone == world.town()->zone && day_length(edited) == day_length(*world.town())) {
    world.rebuild(town, Calendar(world.calendar()), world.now(), Rebuild::carrying_on);
  } else {
    const auto reading = world.town()->clock ? std::optional(world->context.time()) : std::nullopt;
    world.rebuild(town, calendar_of(edited, world.now(), reading, world.pace().paused), world.now(), Rebuild::as_jump);
  }
  return {};
}

void Undo::run(WorldState& world) const {
  for (auto record = records.rbegin(); record != records.rend(); ++record) {
    if (record->kind != kind::kClock) world->context.records.save(*record);
  }
  const auto clock = SavedClock::find_in(records);
  const bool thaws_or_freezes = clock && std::exchange(world.is_frozen, clock->frozen) != clock->frozen;
  if (clock && world->context.records.find(kind::kCheckpoint, kWorldKey) != nullptr)
    return world.take_up_records(world.town_before_load, *clock);
  if (thaws_or_freezes) world.update({.snapshots = true});
  if (clock && clock->game_reading) {
    return world.rebuild(world.town(), calendar_of(*world.town(), world.now(), clock->game_reading, clock->paused),
                         world.now(), Rebuild::as_jump);
  }
  world.rebuild(world.town(), Calendar(world.calendar()), world.now(), Rebuild::carrying_on);
}

}  // namespace world_npc::executor
