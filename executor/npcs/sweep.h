#pragma once

#include <string>
#include <vector>

#include "executor/npcs/controller.h"
#include "executor/npcs/news.h"

namespace world_npc::executor {

// Visits every NPC, at midnight and when the notices change. It takes one NPC for each timer, so that commands are
// served in between.
class Sweep {
 public:
  Sweep(WorldContext& context, const Schedules& schedules, const Motion& motion, const Notices& notices,
        PlanRequests& requests, NpcController& controller)
      : context_(context),
        schedules_(schedules),
        motion_(motion),
        notices_(notices),
        requests_(requests),
        controller_(controller) {
    set_timer();
  }

  // Those whom `news` concerns also ask for a revision.
  void notices_changed(const Notice* news = nullptr);
  void step();
  // For when the calendar's pace has changed.
  void set_timer();

  [[nodiscard]] bool under_way() const { return left_ > 0; }

 private:
  struct Round {
    std::string map_id;
    std::optional<News> news;  // Without it, all who hear revise.
    std::size_t left = 0;      // NPCs that have yet to hear it.
  };

  [[nodiscard]] bool could_revise(NpcId npc, std::string_view map_id) const;
  [[nodiscard]] bool few_hear(std::string_view map_id) const;
  void visit(NpcId npc);

  WorldContext& context_;
  const Schedules& schedules_;
  const Motion& motion_;
  const Notices& notices_;
  PlanRequests& requests_;
  NpcController& controller_;
  // The cursor goes round, so a change in mid-sweep only lengthens the sweep, and no NPC is starved.
  std::size_t cursor_ = 0;
  std::size_t left_ = 0;
  Date swept_ = context_.today();
  std::vector<Round> rounds_;
};

}  // namespace world_npc::executor
