#pragma once

#include <string>
#include <vector>

#include "model/request.h"
#include "town/briefs.h"

// What a model is asked for a plan. It sees names and hours, and never an id, a coordinate or `meta`.
namespace world_npc::planner {

// A system message that seldom changes, then the day's own facts. The sum of their estimate_tokens is within the
// limit unless the rules and the NPC's character alone pass it: those are never cut.
[[nodiscard]] std::vector<model::Message> plan_messages(const PlanBrief& brief, int prompt_token_limit);

// With the places' names, a pattern for times, and bounds on lengths and counts.
[[nodiscard]] std::string plan_schema(const PlanBrief& brief);
// Only the shape, for servers that refuse the other.
[[nodiscard]] std::string plain_plan_schema();

[[nodiscard]] int plan_output_tokens(const PlanBrief& brief);

}  // namespace world_npc::planner
