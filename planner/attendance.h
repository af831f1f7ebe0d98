#pragma once

#include "planner/rules.h"

namespace world_npc::planner {

// Puts into the day each gathering that the NPC is free for at least half of, and gives the rest their absence.
// One that is first in the list wins over a later one at the same time.
void attend(Day& day, const Town& town, const Npc& npc, Date date, const Disruptions& disruptions,
            std::span<Attendance> gatherings);

}  // namespace world_npc::planner
