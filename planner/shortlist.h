#pragma once

#include <vector>

#include "town/briefs.h"

namespace world_npc::planner {

inline constexpr std::size_t kMaxShortlist = 60;

// The places that a model may be shown, those that matter most first: home, the NPC's other own places, those that
// residents ask about, today's and yesterday's, then a choice near home across the tags that varies by NPC and date.
// Closed places are left out, except for home.
[[nodiscard]] std::vector<LocationId> shortlist(const PlanBrief& brief);

}  // namespace world_npc::planner
