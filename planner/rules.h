#pragma once

#include <span>
#include <string_view>

#include "town/town.h"

// What holds for a day whoever planned it.
namespace world_npc::planner {

// Makes a whole day of a draft. Time that it leaves out, and a stretch at a place that is unknown, closed, private
// or out of reach, is spent at home. `fixed` routine entries win.
[[nodiscard]] Day lawful_day(const Town& town, const Npc& npc, Date date, const PlanDraft& draft);

[[nodiscard]] PlanDraft to_draft(const Town& town, const Plan& plan);

// What the notices in force mean for one NPC on one day.
struct Disruptions {
  struct Tag {
    std::string_view tag;
    Stretch time;
  };
  struct Closure {
    LocationId place{};
    Stretch time;
  };

  std::vector<Tag> tags;
  std::vector<Closure> closures;
};

// Switches `when` entries on, then sends the NPC home from closed places. If home is closed too, it waits at an
// open place; a stationary NPC stays.
void disrupt(Day& day, const Town& town, const Npc& npc, Date date, const Disruptions& disruptions);

}  // namespace world_npc::planner
