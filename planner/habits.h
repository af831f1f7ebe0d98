#pragma once

#include <optional>
#include <vector>

#include "town/briefs.h"

// A small model reads a job and hours out of a character far better than it keeps to them through a whole day. So it is
// asked for those first, and its day is then held to its own answer.
namespace world_npc::planner {

struct Habits {
  std::optional<int> wakes;
  std::optional<int> sleeps;
  std::optional<LocationId> workplace;
  Stretch work{0, 0};  // An end before the start is past midnight.
};

// Whether the NPC's job is only in its character.
[[nodiscard]] bool asks_for_habits(const PlanBrief& brief);

// Those of `shown` that its character names, or else all but its home.
[[nodiscard]] std::vector<LocationId> likely_workplaces(const PlanBrief& brief, std::vector<LocationId> shown);

void hold_to(const Habits& habits, const PlanBrief& brief, PlanDraft& draft);

}  // namespace world_npc::planner
