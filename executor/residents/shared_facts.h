#pragma once

#include "executor/core/resident_records.h"
#include "executor/core/residents.h"
#include "executor/core/standings.h"
#include "executor/npcs/controller.h"
#include "town/conditions/reading.h"

namespace world_npc::executor {

// What dialogs, acts and secrets all read, and what a `do` changes.
class SharedFacts {
 public:
  SharedFacts(WorldContext& context, const Residents& residents, const Motion& motion, const Outlooks& outlooks,
              ResidentRecords& resident_records, Standings& standings, const NpcController& controller)
      : context_(context),
        residents_(residents),
        motion_(motion),
        outlooks_(outlooks),
        resident_records_(resident_records),
        standings_(standings),
        controller_(controller) {}

  // The NPC is present, and the resident is on a map.
  [[nodiscard]] conditions::Facts read(NpcId npc, const std::string& user_id) const;
  // Stores what a `do` has changed, and sends the events that it raised. `source` is its node or act.
  void store(NpcId npc, const std::string& user_id, const conditions::Facts& before, const conditions::Facts& after,
             const conditions::Signals& signals, const std::string& source);

  void set(const SetFlags& command);

 private:
  void set_world_flags(const conditions::Flags& flags);

  WorldContext& context_;
  const Residents& residents_;
  const Motion& motion_;
  const Outlooks& outlooks_;
  ResidentRecords& resident_records_;
  Standings& standings_;
  const NpcController& controller_;
};

}  // namespace world_npc::executor
