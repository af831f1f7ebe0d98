#pragma once

#include <cstdint>

#include "planner/company.h"

namespace world_npc::planner {

// The day that needs no model: the NPC's routine, or else one made from its work and the places' tags.
// The same NPC, date, seed and company give the same day.
[[nodiscard]] Plan fallback_plan(const Town& town, const Npc& npc, Date date, std::uint64_t seed,
                                 const Company& company = {});

// A whole day at home: asleep until `wakes` and from `sleeps`, resting between.
[[nodiscard]] Day day_at_home(const Town& town, const Npc& npc, int wakes, int sleeps);

// Puts what `entry` covers of `date`, within `time`, over `day`.
void paint_entry(Day& day, const RoutineEntry& entry, Date date, Stretch time = {});

}  // namespace world_npc::planner
