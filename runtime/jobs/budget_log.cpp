#include "runtime/jobs/budget_log.h"

#include <fmt/format.h>

#include "base/log.h"

namespace world_npc::runtime {
namespace {

constexpr std::string_view kRaiseBackground =
    "raise WORLD_NPC_DAILY_TOKEN_BUDGET, or lower WORLD_NPC_DIALOGUE_BUDGET_SHARE";

}  // namespace

void log_limit_reached(model::BudgetLimit limit, model::Purpose purpose) {
  const auto warn = [&](std::string_view budget, std::string_view advice) {
    log::warn(fmt::format("{} has no room for another {} request until 00:00 UTC: {}", budget, name(purpose), advice));
  };
  switch (limit) {
    case model::BudgetLimit::daily: return warn("the daily token budget", "raise WORLD_NPC_DAILY_TOKEN_BUDGET");
    case model::BudgetLimit::background: return warn("the background share of the token budget", kRaiseBackground);
    case model::BudgetLimit::world:
      return warn("a world's cap or share of the token budget",
                  "raise its dailyTokenBudget, or WORLD_NPC_DAILY_TOKEN_BUDGET");
    case model::BudgetLimit::resident:
      return warn("a resident's token budget", "raise WORLD_NPC_RESIDENT_DAILY_TOKENS");
  }
}

void log_day_share_spent(std::int64_t share_tokens) {
  log::warn(fmt::format(
      "the town day's share of the token budget ({} tokens) does not cover all its plans, revisions and encounters: {}",
      share_tokens, kRaiseBackground));
}

}  // namespace world_npc::runtime
