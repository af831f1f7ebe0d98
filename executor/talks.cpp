#include "executor/talks.h"

#include <algorithm>

#include <fmt/format.h>

namespace world_npc::executor {

Talks::Talks(Stage& stage, const Motion& motion, Residents& residents, const Holds& holds, const Notices& notices,
             const Belongings& belongings, Recollections& recollections, PlanRequests& requests, Days& days,
             Programs& programs, Scenes& scenes, Dialogs& dialogs)
    : stage_(stage),
      motion_(motion),
      residents_(residents),
      holds_(holds),
      notices_(notices),
      belongings_(belongings),
      recollections_(recollections),
      requests_(requests),
      days_(days),
      programs_(programs),
      scenes_(scenes),
      dialogs_(dialogs) {}

double Talks::distance_to(NpcId npc, const Resident& resident) const {
  return distance(motion_.body(npc).action.position_at(stage_.now()), resident.at);
}

Answer<NpcId> Talks::gate(std::string_view npc_id, std::string_view user_id) const {
  auto npc = look_up(stage_.town.npc_ids, npc_id, "NPC");
  if (!npc) return npc;
  const Motion::Body& body = motion_.body(*npc);
  const Resident* resident = residents_.find(user_id);
  if (resident == nullptr) return refuse(refused::kWrongMap, "the resident is on no map: send their presence first");
  if (!body.present) return refuse(refused::kWrongMap, "the NPC is away");
  if (body.map != resident->map) return refuse(refused::kWrongMap, "the NPC is on another map");
  // The allowance is for a client that adds the reach to a position and is out by a rounding error.
  if (const double apart = distance_to(*npc, *resident); apart > stage_.town.interact_radius + 1e-6) {
    return refuse(refused::kTooFar, fmt::format("the NPC is {:.1f} pixels away, and the reach is {}", apart,
                                                stage_.town.interact_radius));
  }
  if (body.action.as<Transition>() != nullptr) return refuse(refused::kInTransition, "the NPC is going through a door");
  return npc;
}

Answer<ChatBrief> Talks::begin_chat(const BeginChat& command) {
  const auto npc = gate(command.npc_id, command.user_id);
  if (!npc) return fail(npc.error());
  days_.keep_up_to_date(*npc);
  days_.hold({command.user_id, *npc, HoldKind::chat});
  recollections_.note_topics(*npc, command.topic_ids);
  if (!command.topic_ids.empty()) requests_.want_revision(*npc);

  const View view = motion_.view(*npc);
  const Resident& resident = *residents_.find(command.user_id);
  ChatBrief brief{.town = stage_.shared_town,
                  .time = stage_.time(),
                  .speaker = days_.speaker(*npc),
                  .notices = notices_.texts(stage_.town.npc(*npc)),
                  .resident_name = resident.name,
                  .language = stage_.town.language_for(resident.language),
                  .is_familiar = belongings_.is_familiar(command.user_id, *npc)};
  std::ranges::copy_if(view.plan->activities, std::back_inserter(brief.later),
                       [&](const Activity& activity) { return activity.time.start > view.minute; });
  return brief;
}

Answer<std::optional<Event>> Talks::press(const Press& command) {
  return gate(command.npc_id, command.user_id).map([&](NpcId npc) -> std::optional<Event> {
    const auto& script = stage_.town.npc(npc).script;
    if (!script) return std::nullopt;
    return script->dialog ? dialogs_.begin(npc, command) : programs_.press(npc, command);
  });
}

void Talks::let_go(const Holds::Hold& hold) {
  hold.kind == HoldKind::dialog ? dialogs_.close(hold.user_id, Closing::left) : days_.release(hold);
}

Answer<> Talks::place(const PlaceResident& command) {
  const Resident* before = residents_.find(command.user_id);
  const MapId map_before = before != nullptr ? before->map : kNo<MapId>;
  const auto map = residents_.place(command);
  if (!map) return fail(map.error());
  if (*map != map_before && residents_.count_on(*map) == 1) requests_.hurry(*map);
  programs_.resident_moved(command.user_id);
  scenes_.resident_moved(command.user_id, *map != map_before);
  const Resident& resident = *residents_.find(command.user_id);
  for (const Holds::Hold& hold : holds_.of(command.user_id)) {
    const Motion::Body& body = motion_.body(hold.npc);
    if (body.map != *map || !is_within_hold(stage_.town, body.action.position_at(stage_.now()), resident.at))
      let_go(hold);
  }
  return {};
}

void Talks::remove(const std::string& user_id) {
  residents_.remove(user_id);
  programs_.resident_moved(user_id);
  scenes_.resident_moved(user_id);
  for (const Holds::Hold& hold : holds_.of(user_id)) let_go(hold);
}

}  // namespace world_npc::executor
