#pragma once

#include <map>
#include <optional>
#include <set>

#include "executor/core/deadlines.h"
#include "executor/core/standings.h"
#include "executor/npcs/errand_steering.h"
#include "executor/residents/game_holds.h"

namespace world_npc::executor {

// The meetings that NPCs have promised. It sends each NPC off in time, and ends each promise in one outcome.
// The game's own errands and holds come first.
class Promises {
 public:
  static constexpr std::int64_t kWaitMs = 30 * kMsPerMinute;  // On the calendar.

  // Takes up the stored ones.
  Promises(WorldContext& context, const Residents& residents, const Motion& motion, const Errands& errands,
           Standings& standings, NpcController& controller, ErrandSteering& steering, const GameHolds& game_holds);

  void make(Promise promise);
  // Looks at the one that is due. Gives its NPC if that has just set out.
  std::optional<NpcId> wake();
  // For when the calendar's pace has changed.
  void wake_all();
  void resident_moved(const std::string& user_id);
  // With no outcome.
  void drop(const std::string& user_id);

  [[nodiscard]] std::vector<Promise> by(NpcId npc) const;
  [[nodiscard]] std::vector<Promise> to(const std::string& user_id) const;

 private:
  struct Open {
    Promise promise;
    bool has_failed = false;  // When it was last looked at, the NPC should have been there and was not.
  };

  [[nodiscard]] bool is_on_it(NpcId npc, const Promise& promise) const;
  [[nodiscard]] bool is_there(NpcId npc, const Promise& promise) const;
  [[nodiscard]] bool is_free(NpcId npc) const;
  [[nodiscard]] bool have_met(NpcId npc, const Promise& promise) const;
  void add(const std::string& key, Promise promise);
  void remove(const std::string& key);
  void end(const std::string& key, Outcome outcome);

  WorldContext& context_;
  const Residents& residents_;
  const Motion& motion_;
  const Errands& errands_;
  Standings& standings_;
  NpcController& controller_;
  ErrandSteering& steering_;
  const GameHolds& game_holds_;
  std::map<std::string, Open> open_;  // By the record's key, which begins with the NPC's id.
  std::set<std::pair<std::string, std::string>> by_resident_;
  Deadlines<std::string> looks_{context_.timers, Alarm::promises};
};

}  // namespace world_npc::executor
