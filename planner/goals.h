#pragma once

#include "planner/company.h"

namespace world_npc::planner {

// One of the town's goals that the day has the makings of, filled in from it.
[[nodiscard]] Label goal_of(const Day& day, const Town& town, const Npc& npc, const std::optional<Visit>& visit,
                            Random& whims);

// For a day that is headed by a gathering.
[[nodiscard]] Label goal_to_attend(const Town& town, const Npc& npc, const Activity& gathering);

}  // namespace world_npc::planner
