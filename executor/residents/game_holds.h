#pragma once

#include "executor/core/deadlines.h"
#include "executor/residents/talk_holds.h"

namespace world_npc::executor {

// The holds that a game asks for, to run a script of its own. Each lapses in time. They are never stored.
class GameHolds {
 public:
  GameHolds(WorldContext& context, Motion& motion, const Residents& residents, const Holds& holds,
            TalkHolds& talk_holds)
      : context_(context), motion_(motion), residents_(residents), holds_(holds), talk_holds_(talk_holds) {}

  Answer<> hold(NpcId npc, const HoldNpc& command);
  void release(NpcId npc, const std::string& user_id);
  void lapse();
  [[nodiscard]] bool is_held(NpcId npc) const;
  // The holds themselves have been carried.
  void carry_over(const GameHolds& before, const TownDiff& diff);

 private:
  using Key = std::pair<NpcId, std::string>;

  WorldContext& context_;
  Motion& motion_;
  const Residents& residents_;
  const Holds& holds_;
  TalkHolds& talk_holds_;
  Deadlines<Key> lapses_{context_.timers, Alarm::holds};  // An errand may since have taken the hold away.
};

}  // namespace world_npc::executor
