#pragma once

#include <string>
#include <vector>

#include "executor/days.h"

namespace world_npc::executor {

// Visits every NPC, at midnight and when the notices change. It takes one NPC for each timer, so that commands are
// served in between.
class Sweep {
 public:
  Sweep(Stage& stage, const Motion& motion, const Notices& notices, PlanRequests& requests, Days& days)
      : stage_(stage), motion_(motion), notices_(notices), requests_(requests), days_(days) {
    set_timer();
  }

  // Those whom `news` reaches also ask for a revision.
  void notices_changed(const Notice* news = nullptr);
  void step();
  // For when the calendar's pace has changed.
  void set_timer();

  [[nodiscard]] bool under_way() const { return left_ > 0; }

 private:
  struct News {
    std::string map_id;
    std::size_t left = 0;  // NPCs that have yet to hear it.
  };

  void visit(NpcId npc);

  Stage& stage_;
  const Motion& motion_;
  const Notices& notices_;
  PlanRequests& requests_;
  Days& days_;
  // The cursor goes round, so a change in mid-sweep only lengthens the sweep, and no NPC is starved.
  std::size_t cursor_ = 0;
  std::size_t left_ = 0;
  Date swept_ = stage_.today();
  std::vector<News> news_;
};

}  // namespace world_npc::executor
