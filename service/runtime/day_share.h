#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

#include "config/settings.h"
#include "executor/world.h"

namespace world_npc::runtime {

// What to set aside for the next job of a kind. It follows the dearest of late, since an average would let several
// dear jobs at once overrun the share.
[[nodiscard]] inline std::int64_t next_estimate(std::int64_t estimate, std::int64_t cost) {
  return std::max({std::int64_t{1}, cost, (15 * estimate + cost) / 16});
}

// Under a fast game clock, rations the real day's background budget among the game days in it, so that the first few
// do not spend it all. The client's own cap is the hard one; this goes by what the last such request cost.
class DayShare {
 public:
  explicit DayShare(const config::Settings& settings)
      : background_tokens_(static_cast<double>(settings.daily_token_budget) * (1 - settings.dialogue_budget_share)) {}

  // Starts each game day's share. One too small for a single plan is saved up until it is enough.
  void turn_to(const executor::World& world, std::int64_t plan_tokens) {
    const double day_length = world.pace().day_length_minutes;
    applies_ = background_tokens_ > 0 && day_length < kMinutesPerDay;
    const Date today = world.calendar().reading(world.now()).date();
    if (!applies_ || std::exchange(date_, today) == today) return;
    const auto share = static_cast<std::int64_t>(background_tokens_ * day_length / kMinutesPerDay);
    left_ = std::min(left_ + share, std::max(share, plan_tokens));
  }

  [[nodiscard]] bool covers(std::int64_t tokens) const { return !applies_ || left_ >= tokens; }
  // Negative to give back.
  void spend(std::int64_t tokens) { left_ -= applies_ ? tokens : 0; }

 private:
  double background_tokens_;
  bool applies_ = false;
  std::optional<Date> date_;
  std::int64_t left_ = 0;
};

}  // namespace world_npc::runtime
