#include "executor/state/world_state.h"

namespace world_npc::executor {

Answer<> PlaceResident::run(WorldState& world) const {
  return world->interactions.place(*this).map([&] { world->crowds.resident_moved(user_id); });
}

std::uint64_t TakeSeqs::run(WorldState& world) const {
  const std::uint64_t first = world->context.seq() + 1;
  for (std::size_t taken = 0; taken < count; ++taken) world->context.next_seq();
  return first;
}

void RemoveResident::run(WorldState& world) const {
  world->interactions.remove(user_id);
  world->crowds.resident_moved(user_id);
}

void LoadResident::run(WorldState& world) const { world->resident_records.load(*this); }

void UnloadResidents::run(WorldState& world) const {
  for (const std::string& user_id : user_ids) world->resident_records.unload(user_id);
}

Answer<ChatBrief> BeginChat::run(WorldState& world) const { return world->interactions.begin_chat(*this); }

void RaiseTopics::run(WorldState& world) const {
  const auto npc = world.find_npc(npc_id);
  if (npc && world->motion.body(*npc).present) world->interactions.raise_topics(*npc, topic_ids);
}

void EndChat::run(WorldState& world) const {
  if (const auto npc = world.find_npc(npc_id)) world->talk_holds.remove({user_id, *npc, HoldKind::chat});
}

Answer<Event> Speak::run(WorldState& world) const {
  return world.find_npc(npc_id).and_then([&](NpcId npc) -> Answer<Event> {
    std::shared_ptr<const ActDone> done;
    if (act) {
      const auto checked = world->acts.check(npc, speech.user_id, *act);
      if (!checked) return fail(checked.error());
      done = std::make_shared<const ActDone>(*checked);
    }
    const Motion::Body& body = world->motion.body(npc);
    const Resident* asker = world->residents.find(speech.user_id);
    const MapId map = asker != nullptr ? asker->map : world->motion.map_of(npc);
    // If the two parted while the model thought, the reply follows the resident, and no stranger overhears it.
    Speech said = speech;
    if (asker != nullptr) said.public_id = asker->public_id;
    said.is_private |= !body.present || body.map != map;
    world->context.emit(map, Spoke{npc, std::make_shared<const Speech>(std::move(said)), done});
    Event spoke = world->context.output.events.back();
    if (done) {
      world->acts.carry_out(npc, done, speech.is_private);
      world->dialogs.close_unheld(npc);
    }
    // The records of one who has left may no longer be loaded.
    if (asker != nullptr) world->standings.warm(npc, speech.user_id, warmth);
    return spoke;
  });
}

Answer<> HoldNpc::run(WorldState& world) const {
  return world.find_npc(npc_id).and_then([&](NpcId npc) -> Answer<> {
    if (ms > 0) return world->game_holds.hold(npc, *this);
    world->game_holds.release(npc, user_id);
    return {};
  });
}

Answer<> SetLiking::run(WorldState& world) const {
  return world.find_npc(npc_id).map([&](NpcId npc) { world->standings.set_liking(npc, user_id, liking); });
}

void SetFlags::run(WorldState& world) const { world->facts.set(*this); }

bool ForgetNotes::run(WorldState& world) const { return world->standings.forget(*this); }

Answer<std::optional<Event>> Press::run(WorldState& world) const { return world->interactions.press(*this); }

Answer<Event> Choose::run(WorldState& world) const { return world->dialogs.choose(*this); }

void EndDialog::run(WorldState& world) const { world->dialogs.close(user_id, reason); }

Answer<Account> AdjustAccount::run(WorldState& world) const { return world->resident_records.adjust(*this); }

void EraseResident::run(WorldState& world) const {
  world->dialogs.close(user_id, Closing::interrupted);
  world->scenes.forget_resident(user_id);
  world->promises.drop(user_id);
  for (const NpcId npc : world->errands.for_resident(user_id)) world->controller.end_errand(npc);
  for (const auto& happening : world->happenings.all()) {
    if (happening->about == user_id) (void)ForgetHappening{happening->id}.run(world);
  }
  world->resident_records.erase(user_id);
}

}  // namespace world_npc::executor
