#pragma once

#include <vector>

#include "executor/core/context.h"
#include "planner/rules.h"
#include "society/society.h"

namespace world_npc::executor {

// The seasons, and the gatherings of each day: the calendar's events and the happenings that invite.
class Gatherings {
 public:
  // A town whose clock has no start of its own begins its seasons on the day that it first runs with them.
  Gatherings(WorldContext& context, const society::Society& society);

  [[nodiscard]] const Year& year() const { return year_; }
  // False if none of this can change the NPC's days.
  [[nodiscard]] bool concerns(NpcId npc) const;
  // Those of that date that the NPC knows of, the calendar's first. One that it would not go to has its absence, and
  // the planner decides the rest. Valid until the happenings change.
  [[nodiscard]] std::vector<planner::Attendance> known_to(NpcId npc, Date date) const;

 private:
  struct Held {
    const CalendarEvent* event = nullptr;
    Date begun{};
    Activity activity;
  };

  [[nodiscard]] const std::vector<Held>& events_on(Date date) const;

  const WorldContext& context_;
  const society::Society& society_;
  Year year_;
  mutable Date held_on_{INT32_MIN};
  mutable std::vector<Held> held_;
};

}  // namespace world_npc::executor
