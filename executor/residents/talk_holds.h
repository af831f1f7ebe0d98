#pragma once

#include "executor/npcs/controller.h"
#include "executor/scenes/scenes.h"

namespace world_npc::executor {

// Stops an NPC for its first talk, and lets it go after its last.
class TalkHolds {
 public:
  TalkHolds(const WorldContext& context, const Motion& motion, Holds& holds, NpcController& controller,
            Programs& programs, Scenes& scenes)
      : context_(context),
        motion_(motion),
        holds_(holds),
        controller_(controller),
        programs_(programs),
        scenes_(scenes) {}

  void add(const Holds::Hold& hold);
  void remove(const Holds::Hold& hold);
  // After the NPCs: those who are still in `before` have carried on.
  void carry_over(const TalkHolds& before, const TownDiff& diff);

 private:
  [[nodiscard]] bool is_placed(NpcId npc) const { return context_.town().npc(npc).is_placed(); }

  const WorldContext& context_;
  const Motion& motion_;
  Holds& holds_;
  NpcController& controller_;
  Programs& programs_;
  Scenes& scenes_;
};

}  // namespace world_npc::executor
