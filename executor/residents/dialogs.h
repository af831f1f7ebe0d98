#pragma once

#include <map>
#include <set>

#include "dialogue/tree.h"
#include "executor/core/deadlines.h"
#include "executor/residents/acts.h"
#include "executor/residents/talk_holds.h"

namespace world_npc::executor {

// Residents' conversations with dialog trees: one each, and each holding its NPC. They are never stored.
class Dialogs {
 public:
  Dialogs(WorldContext& context, Motion& motion, const Residents& residents, const Holds& holds,
          ResidentRecords& resident_records, Standings& standings, NpcController& controller, TalkHolds& talk_holds,
          SharedFacts& facts, Acts& acts);

  // The press has passed the gate. Gives a copy of its npc_dialog, unless the resident is talking to another NPC.
  std::optional<Event> begin(NpcId npc, const Press& command);
  Answer<Event> choose(const Choose& command);
  // Does nothing if the resident has no conversation.
  void close(const std::string& user_id, Closing reason);
  // Closes the one whose resident has been idle the longest past its patience.
  void lapse();
  // Closes those whose holds an order has taken away.
  void close_unheld(NpcId npc);
  void close_all(NpcId npc);
  // Tells every owner that a clock jump has ended theirs.
  void announce_jump();
  // Takes over those whose NPC and tree an edit leaves alone, and closes the rest. The holds have been carried.
  void carry_over(Dialogs& before, const TownDiff& diff);

 private:
  struct Visit {
    NpcId npc{};
    MapId map{};
    bool familiar = false;
    bool is_private = false;  // What the NPC notes of it is then kept from its public replies.
    bool ok = true;
    std::int64_t entered = 0;
    std::size_t node = 0;
    dialogue::Shown shown;
    WorldTime patience_ms = kNever;
  };

  [[nodiscard]] const dialogue::Tree& tree_of(NpcId npc) const { return *context_.town().npc(npc).authored->dialog; }
  [[nodiscard]] dialogue::Facts facts(const std::string& user_id, const Visit& visit) const;
  void enter(const std::string& user_id, Visit& visit, std::size_t node);
  Event tell(const std::string& user_id, const Visit& visit, const std::string& request_id,
             std::optional<Closing> closing = {});
  Event end(const std::string& user_id, const std::string& request_id, Closing reason);

  WorldContext& context_;
  Motion& motion_;
  const Residents& residents_;
  const Holds& holds_;
  ResidentRecords& resident_records_;
  Standings& standings_;
  NpcController& controller_;
  TalkHolds& talk_holds_;
  SharedFacts& facts_;
  Acts& acts_;
  std::map<std::string, Visit> visits_;
  std::set<std::pair<NpcId, std::string>> by_npc_;
  Deadlines<std::string> lapses_{context_.timers, Alarm::dialogs};
};

}  // namespace world_npc::executor
