#pragma once

#include "executor/residents/acts.h"

namespace world_npc::executor {

// Copies out what an NPC has in mind when it speaks.
class Minds {
 public:
  Minds(const WorldContext& context, const Residents& residents, const Motion& motion, const Notices& notices,
        const ResidentRecords& resident_records, const Standings& standings, const Outlooks& outlooks,
        const NpcController& controller, const Promises& promises, const SharedFacts& facts, const Acts& acts)
      : context_(context),
        residents_(residents),
        motion_(motion),
        notices_(notices),
        resident_records_(resident_records),
        standings_(standings),
        outlooks_(outlooks),
        controller_(controller),
        promises_(promises),
        facts_(facts),
        acts_(acts) {}

  // As in World. The brief's regard has only the liking: the rest is asked for when the reply's turn comes.
  [[nodiscard]] ChatBrief brief(NpcId npc, const std::string& user_id) const;
  [[nodiscard]] Regard regard(NpcId npc, const std::string& user_id) const;

 private:
  [[nodiscard]] std::vector<NpcId> beside(NpcId npc) const;

  const WorldContext& context_;
  const Residents& residents_;
  const Motion& motion_;
  const Notices& notices_;
  const ResidentRecords& resident_records_;
  const Standings& standings_;
  const Outlooks& outlooks_;
  const NpcController& controller_;
  const Promises& promises_;
  const SharedFacts& facts_;
  const Acts& acts_;
};

}  // namespace world_npc::executor
