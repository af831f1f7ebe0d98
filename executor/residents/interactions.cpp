#include "executor/residents/interactions.h"

#include <fmt/format.h>

namespace world_npc::executor {

Interactions::Interactions(WorldContext& context, const Motion& motion, Residents& residents, ResidentGrid& grid,
                           const Holds& holds, Recollections& recollections, PlanRequests& requests,
                           NpcController& controller, TalkHolds& talk_holds, Programs& programs, Scenes& scenes,
                           Dialogs& dialogs, ErrandSteering& steering, GameHolds& game_holds, Promises& promises,
                           const Minds& minds)
    : context_(context),
      motion_(motion),
      residents_(residents),
      grid_(grid),
      holds_(holds),
      recollections_(recollections),
      requests_(requests),
      controller_(controller),
      talk_holds_(talk_holds),
      programs_(programs),
      scenes_(scenes),
      dialogs_(dialogs),
      steering_(steering),
      game_holds_(game_holds),
      promises_(promises),
      minds_(minds) {}

double Interactions::distance_to(NpcId npc, const Resident& resident) const {
  return distance(motion_.body(npc).action.position_at(context_.now()), resident.at);
}

Answer<NpcId> Interactions::gate(std::string_view npc_id, std::string_view user_id) const {
  auto npc = look_up_npc(context_.town(), npc_id);
  if (!npc) return npc;
  const Motion::Body& body = motion_.body(*npc);
  const Resident* resident = residents_.find(user_id);
  if (resident == nullptr) return refuse_the_unplaced();
  if (!body.present) return refuse(refused::kWrongMap, "the NPC is away");
  if (body.map != resident->map) return refuse(refused::kWrongMap, "the NPC is on another map");
  // The allowance is for a client that adds the reach to a position and is out by a rounding error.
  if (const double apart = distance_to(*npc, *resident); apart > context_.town().interact_radius + 1e-6) {
    return refuse(refused::kTooFar, fmt::format("the NPC is {:.1f} pixels away, and the reach is {}", apart,
                                                context_.town().interact_radius));
  }
  if (body.action.as<Transition>() != nullptr) return refuse(refused::kInTransition, "the NPC is going through a door");
  return npc;
}

Answer<ChatBrief> Interactions::begin_chat(const BeginChat& command) {
  const auto npc = gate(command.npc_id, command.user_id);
  if (!npc) return fail(npc.error());
  controller_.keep_up_to_date(*npc);
  talk_holds_.add({command.user_id, *npc, HoldKind::chat});
  raise_topics(*npc, command.topic_ids);
  return minds_.brief(*npc, command.user_id);
}

void Interactions::raise_topics(NpcId npc, std::span<const std::string> topic_ids) {
  recollections_.note_topics(npc, topic_ids);
  if (!topic_ids.empty()) requests_.want_revision(npc);
}

Answer<std::optional<Event>> Interactions::press(const Press& command) {
  return gate(command.npc_id, command.user_id).map([&](NpcId npc) -> std::optional<Event> {
    const auto& authored = context_.town().npc(npc).authored;
    if (!authored || controller_.is_hurrying(npc)) return std::nullopt;
    if (authored->dialog) return dialogs_.begin(npc, command);
    const Motion::Body& body = motion_.body(npc);
    if (!scenes_.sees(body.map, residents_.find(command.user_id)->at, body.action.position_at(context_.now())))
      return std::nullopt;
    return programs_.press(npc, command, scenes_.standing(command.user_id, npc));
  });
}

void Interactions::let_go(const Holds::Hold& hold) {
  if (hold.kind == HoldKind::game) return game_holds_.release(hold.npc, hold.user_id);
  hold.kind == HoldKind::dialog ? dialogs_.close(hold.user_id, Closing::left) : talk_holds_.remove(hold);
}

void Interactions::tell_of_move(const std::string& user_id, bool arrives) {
  programs_.resident_moves(user_id);
  if (grid_.is_in_use) grid_.move(user_id, ResidentGrid::sighting(residents_.find(user_id)));
  scenes_.resident_moved(user_id, arrives);
}

void Interactions::carry_over(const Interactions& before, const TownDiff& diff) {
  residents_.carry_over(before.residents_, diff);
  for (const std::string& user_id : residents_.ids()) tell_of_move(user_id);
}

Answer<> Interactions::place(const PlaceResident& command) {
  const Resident* before = residents_.find(command.user_id);
  const MapId map_before = before != nullptr ? before->map : kNo<MapId>;
  const auto map = residents_.place(command);
  if (!map) return fail(map.error());
  if (*map != map_before && residents_.count_on(*map) == 1) requests_.hurry(*map);
  tell_of_move(command.user_id, *map != map_before);
  const Resident& resident = *residents_.find(command.user_id);
  for (const Holds::Hold& hold : holds_.of(command.user_id)) {
    const Motion::Body& body = motion_.body(hold.npc);
    const bool is_near = is_within_hold(context_.town(), body.action.position_at(context_.now()), resident.at);
    if (body.map != *map || (!is_near && hold.kind != HoldKind::game)) let_go(hold);
  }
  steering_.resident_moved(command.user_id);
  promises_.resident_moved(command.user_id);
  return {};
}

void Interactions::remove(const std::string& user_id) {
  residents_.remove(user_id);
  tell_of_move(user_id);
  for (const Holds::Hold& hold : holds_.of(user_id)) let_go(hold);
  steering_.resident_moved(user_id);
}

}  // namespace world_npc::executor
