#pragma once

#include <array>
#include <deque>
#include <map>
#include <vector>

#include "executor/core/holds.h"
#include "executor/core/residents.h"
#include "executor/npcs/motion.h"
#include "executor/npcs/recollections.h"

namespace world_npc::executor {

// Short conversations between NPCs who are awake at one place. They never change an action.
class Encounters {
 public:
  static constexpr std::size_t kRemembered = 20;

  Encounters(WorldContext& context, const Schedules& schedules, const Motion& motion, const Residents& residents,
             const Holds& holds, const Notices& notices, Recollections& recollections);

  // The NPC has settled at its plan's current activity. One that no snapshot has shown yet is offered after that.
  void settled(NpcId npc, bool is_shown);
  // Pairs it with someone who is waiting there, or lets it wait.
  void offer(NpcId npc);
  void written(const EncounterWritten& answer);

  [[nodiscard]] std::size_t pending() const { return pending_.size(); }
  // Oldest first.
  [[nodiscard]] const std::deque<PastEncounter>& latest() const { return latest_; }

  void carry_over(const Encounters& before, const TownDiff& diff);

 private:
  using Exchanges = std::vector<std::shared_ptr<const TimedLines>>;

  struct Guest {
    WorldTime free_at = 0;               // kNever while the model is writing for it.
    CalendarTime activity;               // The start of the one that it is at.
    CalendarTime last_spoke{INT64_MIN};  // The start of the one in which it last had an encounter.
  };

  struct Pairing {
    std::array<NpcId, 2> npcs{};
    LocationId location{};
  };

  // Null unless it is awake and at leisure to talk for a while.
  [[nodiscard]] const Perform* sociable(NpcId npc, WorldTime for_ms) const;
  [[nodiscard]] bool is_ready(NpcId npc, LocationId place) const;
  [[nodiscard]] std::shared_ptr<const TimedLines> stock_lines(const Pairing& pair) const;
  [[nodiscard]] EncounterBrief brief(const Pairing& pair) const;
  void begin(const Pairing& pair);
  void play(const Pairing& pair, std::shared_ptr<const TimedLines> spoken);

  WorldContext& context_;
  const Schedules& schedules_;
  const Motion& motion_;
  const Residents& residents_;
  const Holds& holds_;
  const Notices& notices_;
  Recollections& recollections_;
  std::array<Exchanges, kActivityKindNames.size()> stock_;
  WorldTime longest_stock_ms_ = 0;
  std::vector<Guest> guests_;
  // Two who were both ready would have been paired, so one at each place is all that can be waiting.
  std::vector<NpcId> waiting_;
  std::map<std::uint64_t, Pairing> pending_;
  std::deque<PastEncounter> latest_;
};

}  // namespace world_npc::executor
