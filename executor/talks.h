#pragma once

#include "executor/dialogs.h"
#include "executor/scenes/scenes.h"

namespace world_npc::executor {

// Where residents and NPCs meet: the gate, and holds that last while the resident stays near.
class Talks {
 public:
  Talks(Stage& stage, const Motion& motion, Residents& residents, const Holds& holds, const Notices& notices,
        const Belongings& belongings, Recollections& recollections, PlanRequests& requests, Days& days,
        Programs& programs, Scenes& scenes, Dialogs& dialogs);

  // Whether the resident may address the NPC now: by map, then reach, then transition.
  [[nodiscard]] Answer<NpcId> gate(std::string_view npc_id, std::string_view user_id) const;

  Answer<ChatBrief> begin_chat(const BeginChat& command);
  Answer<std::optional<Event>> press(const Press& command);
  Answer<> place(const PlaceResident& command);
  void remove(const std::string& user_id);

 private:
  [[nodiscard]] double distance_to(NpcId npc, const Resident& resident) const;
  void let_go(const Holds::Hold& hold);

  Stage& stage_;
  const Motion& motion_;
  Residents& residents_;
  const Holds& holds_;
  const Notices& notices_;
  const Belongings& belongings_;
  Recollections& recollections_;
  PlanRequests& requests_;
  Days& days_;
  Programs& programs_;
  Scenes& scenes_;
  Dialogs& dialogs_;
};

}  // namespace world_npc::executor
