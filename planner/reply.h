#pragma once

#include "base/json.h"
#include "base/result.h"
#include "town/briefs.h"

namespace world_npc::planner {

// Reads a model's plan, and repairs what has one clear meaning. The entries are in order, from `from_minute` on, and
// still need lawful_day. There are none if a day's first plan held only what is already past.
// The error is a sentence for the model that names the faults.
[[nodiscard]] Result<PlanDraft> read_plan(const PlanBrief& brief, const Json& reply);

}  // namespace world_npc::planner
