#pragma once

#include <cstdint>

#include "model/budget.h"

// The lines that say which budget has run out, and what to raise.
namespace world_npc::runtime {

void log_limit_reached(model::BudgetLimit limit, model::Purpose purpose);
void log_day_share_spent(std::int64_t share_tokens);

}  // namespace world_npc::runtime
