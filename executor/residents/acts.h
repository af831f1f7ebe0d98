#pragma once

#include "executor/residents/act_rules.h"
#include "executor/residents/shared_facts.h"

namespace world_npc::executor {

// What NPCs do for residents: which acts are on offer, and carrying one out.
class Acts {
 public:
  Acts(WorldContext& context, const Residents& residents, const Motion& motion, Standings& standings,
       NpcController& controller, Promises& promises, SharedFacts& facts, const ActRules& rules)
      : context_(context),
        residents_(residents),
        motion_(motion),
        standings_(standings),
        controller_(controller),
        promises_(promises),
        facts_(facts),
        rules_(rules) {}

  // The NPC is present, and the resident is on a map.
  [[nodiscard]] std::vector<Regard::Offer> offers(NpcId npc, const std::string& user_id,
                                                  const conditions::Facts& facts) const;
  // For one that a model has picked. It changes nothing. A refusal's message is a clause for the model.
  [[nodiscard]] Answer<ActDone> check(NpcId npc, const std::string& user_id, const ActCall& call) const;
  void carry_out(NpcId npc, const std::shared_ptr<const ActDone>& act, bool is_private);

  // A dialog's act goes by the dialog's own conditions, and the NPC sets out once the conversation has ended.
  [[nodiscard]] bool dialog_may(NpcId npc, const std::string& user_id, const ActCall& call) const {
    return rules_.can(npc, user_id, call).has_value();
  }
  void start_from_dialog(NpcId npc, const std::string& user_id, const ActCall& call, bool is_private);

 private:
  // Its own, and `stop`.
  [[nodiscard]] std::vector<const Act*> acts_of(NpcId npc) const;
  [[nodiscard]] Answer<> is_on_offer(NpcId npc, const std::string& user_id, const Act& act,
                                     const conditions::Facts& facts) const;
  [[nodiscard]] ActDone as_done(const std::string& user_id, const ActCall& call) const;
  void start(NpcId npc, const ActDone& act, bool is_private, bool keeps_holds);

  WorldContext& context_;
  const Residents& residents_;
  const Motion& motion_;
  Standings& standings_;
  NpcController& controller_;
  Promises& promises_;
  SharedFacts& facts_;
  const ActRules& rules_;
};

}  // namespace world_npc::executor
