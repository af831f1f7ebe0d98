#pragma once

#include <optional>

#include "executor/npcs/encounters.h"
#include "executor/npcs/errands.h"
#include "executor/npcs/plan_requests.h"
#include "executor/npcs/programs.h"

namespace world_npc::executor {

// Drives the NPCs that live by a plan: whenever one's action ends or its aim changes, this chooses what comes next.
// A hold comes first, then a route already begun, then an errand, then the plan. A placement has its day and its holds
// here too, but Programs chooses its actions.
class NpcController {
 public:
  NpcController(WorldContext& context, Schedules& schedules, Motion& motion, Errands& errands, Holds& holds,
                PlanRequests& requests, Encounters& encounters, Programs& programs);

  // Brings an absent NPC in at `place`, or else where its errand or plan puts it.
  void enter(NpcId npc, Motion::Entrance entrance, std::optional<LocationId> place = {});
  // For a skip. It is stood where its errand or plan puts it, unless something has had to do with it since.
  void follow_skip(NpcId npc);
  void leave(NpcId npc, Passage reason);
  void announce_plan(NpcId npc);

  void action_ended(NpcId npc);
  // Starts the NPC's new day if it has not yet. True if it did.
  bool keep_up_to_date(NpcId npc);
  void apply_news(NpcId npc);
  void plan_answered(NpcId npc, const PlanAnswered& answer);
  // If only the budget denies it a day, it walks one of its past ones.
  void plan_failed(NpcId npc, const PlanFailed& failure);
  // Ends a perform that is no longer what the NPC should be doing, or no longer ends when it should.
  void review(NpcId npc);

  // For one that a checkpoint has put in the town, where it may have been talking or had another day.
  void review_resumed(NpcId npc);
  // An edit has changed how it lives. It walks on from where it is.
  void start_afresh(NpcId npc);
  // It turns round if its way is closed, sets out if that has opened, and plans around what it is cut off from.
  void heed_blocks(NpcId npc);

  // The NPC is present and can run it. Unless it `keeps_holds`, it leaves whoever it is talking to. Gives when it
  // arrives.
  WorldTime start_errand(NpcId npc, Errand errand, bool keeps_holds = false);
  void end_errand(NpcId npc);
  // Drops the route for one to the NPC's aim, and gives the time of arrival.
  WorldTime redirect(NpcId npc);
  // Whether it is on its way to keep a promise, and so stops for no resident.
  [[nodiscard]] bool is_hurrying(NpcId npc) const;

  [[nodiscard]] Answer<LocationId> reachable(NpcId npc, std::string_view location_id) const;
  [[nodiscard]] Answer<> may_steer(NpcId npc) const;
  Answer<> set_presence(NpcId npc, const SetNpcPresence& order);

  // The NPC is present. One that is not there yet is on its way to its errand, or else to what its plan says.
  [[nodiscard]] Speaker speaker(NpcId npc) const;
  // A planned NPC has got its first hold, or lost its last.
  void stop_for_talk(NpcId npc);
  void resume_after_talk(NpcId npc);

  // Brings in every NPC that should be present and is not.
  void enter_the_rest(Motion::Entrance entrance);
  // NPCs that the edit does not touch carry on. The others leave `before`.
  void carry_over(NpcController& before, const TownDiff& diff);

 private:
  struct Aim {
    Perform what;
    WorldTime until = kNever;
    std::uint64_t errand = 0;
  };

  [[nodiscard]] Aim aim_of(NpcId npc) const;
  [[nodiscard]] std::int64_t wander_ms(NpcId npc, const Perform& what) const;
  void announce_takeover(NpcId npc, PlanRequests::Takeover takeover);
  void head_for_aim(NpcId npc, const Aim& aim);
  [[nodiscard]] bool is_placed(NpcId npc) const { return context_.town().npc(npc).is_placed(); }
  void put(NpcId npc, Motion::Entrance entrance, std::optional<LocationId> place);
  bool carry_over(NpcController& before, NpcId was, const TownDiff& diff);
  void proceed(NpcId npc);
  void follow_plan(NpcId npc);
  void settle(NpcId npc, Aim aim);

  WorldContext& context_;
  Schedules& schedules_;
  Motion& motion_;
  Errands& errands_;
  Holds& holds_;
  PlanRequests& requests_;
  Encounters& encounters_;
  Programs& programs_;
};

}  // namespace world_npc::executor
