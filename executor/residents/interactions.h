#pragma once

#include "executor/residents/dialogs.h"
#include "executor/residents/minds.h"
#include "executor/residents/talk_holds.h"
#include "executor/scenes/scenes.h"

namespace world_npc::executor {

// Where residents and NPCs meet: the gate, and holds that last while the resident stays near.
class Interactions {
 public:
  Interactions(WorldContext& context, const Motion& motion, Residents& residents, ResidentGrid& grid,
               const Holds& holds, Recollections& recollections, PlanRequests& requests, NpcController& controller,
               TalkHolds& talk_holds, Programs& programs, Scenes& scenes, Dialogs& dialogs, ErrandSteering& steering,
               GameHolds& game_holds, Promises& promises, const Minds& minds);

  // Whether the resident may address the NPC now: by map, then reach, then transition.
  [[nodiscard]] Answer<NpcId> gate(std::string_view npc_id, std::string_view user_id) const;

  Answer<ChatBrief> begin_chat(const BeginChat& command);
  void raise_topics(NpcId npc, std::span<const std::string> topic_ids);
  Answer<std::optional<Event>> press(const Press& command);
  Answer<> place(const PlaceResident& command);
  void remove(const std::string& user_id);
  void carry_over(const Interactions& before, const TownDiff& diff);

 private:
  [[nodiscard]] double distance_to(NpcId npc, const Resident& resident) const;
  void tell_of_move(const std::string& user_id, bool arrives = false);
  void let_go(const Holds::Hold& hold);

  WorldContext& context_;
  const Motion& motion_;
  Residents& residents_;
  ResidentGrid& grid_;
  const Holds& holds_;
  Recollections& recollections_;
  PlanRequests& requests_;
  NpcController& controller_;
  TalkHolds& talk_holds_;
  Programs& programs_;
  Scenes& scenes_;
  Dialogs& dialogs_;
  ErrandSteering& steering_;
  GameHolds& game_holds_;
  Promises& promises_;
  const Minds& minds_;
};

}  // namespace world_npc::executor
