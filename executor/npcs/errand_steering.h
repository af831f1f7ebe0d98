#pragma once

#include "executor/core/residents.h"
#include "executor/npcs/controller.h"

namespace world_npc::executor {

// Gives NPCs the game's errands, and watches over those that need it: it sends an NPC off in time, keeps a follower
// behind its resident, and has a guide wait for theirs.
class ErrandSteering {
 public:
  static constexpr WorldTime kPatienceMs = 120'000;  // How long an NPC that follows or leads of itself waits alone.

  ErrandSteering(WorldContext& context, const Residents& residents, const Holds& holds, Motion& motion,
                 Errands& errands, NpcController& controller)
      : context_(context),
        residents_(residents),
        holds_(holds),
        motion_(motion),
        errands_(errands),
        controller_(controller) {}

  Answer<ErrandSent> send(NpcId npc, const SendOnErrand& order);
  Answer<> cancel(NpcId npc, std::optional<std::uint64_t> id);

  void wake(NpcId npc);
  void resident_moved(const std::string& user_id);
  // Now, if the NPC must set out to be there in time. Otherwise it can safely be asked again then.
  [[nodiscard]] WorldTime next_look(NpcId npc, const Motion::Footing& goal, CalendarTime arrive_by);

 private:
  [[nodiscard]] Answer<> aim(NpcId npc, const SendOnErrand& order, Errand& errand);
  [[nodiscard]] std::optional<Motion::Footing> goal_of(NpcId npc, const Errand& errand);
  [[nodiscard]] bool has_dropped_behind(NpcId npc, const Errand& errand, const Resident* resident);
  // Each gives when to look again.
  WorldTime set_out_if_due(NpcId npc);
  WorldTime follow(NpcId npc, const Resident* resident);
  WorldTime lead(NpcId npc, const Errand& errand, const Resident* resident);

  WorldContext& context_;
  const Residents& residents_;
  const Holds& holds_;
  Motion& motion_;
  Errands& errands_;
  NpcController& controller_;
};

}  // namespace world_npc::executor
