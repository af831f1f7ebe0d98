#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>

#include "runtime/core/core.h"

namespace world_npc::runtime {

// What to set aside for the next job of a kind. It follows the dearest of late, since an average would let several
// dear jobs at once overrun the share.
[[nodiscard]] inline std::int64_t next_estimate(std::int64_t estimate, std::int64_t cost) {
  return std::max({std::int64_t{1}, cost, (15 * estimate + cost) / 16});
}

// Rations what plans, revisions and encounters may use in a UTC day among the town's days, which begin at another hour
// or pass faster. The client's own cap is the hard one; this goes by what the last such request cost.
class DayShare {
 public:
  // A UTC day and a town day.
  using Period = std::pair<std::int64_t, Date>;
  struct SetAside {
    Period period;
    std::int64_t tokens = 0;
  };

  // Reads what earlier runs spent.
  explicit DayShare(Core& core);

  // Call it before the rest, with what a plan is expected to cost.
  void turn_to_today(std::int64_t plan_tokens);

  [[nodiscard]] bool covers_first_plan() const;
  // For a revision or an encounter, which may have only what no first plan needs.
  [[nodiscard]] bool covers_extra(std::int64_t tokens) const;
  // Logs the first of each UTC day.
  void note_refusal();

  [[nodiscard]] SetAside set_aside(std::int64_t tokens);
  void settle(const SetAside& set_aside, std::int64_t used);

 private:
  [[nodiscard]] double day_ms() const;
  [[nodiscard]] std::int64_t share() const;
  [[nodiscard]] WorldTime day_ends_at() const;
  [[nodiscard]] std::int64_t spent_in(Period period) const;
  [[nodiscard]] std::int64_t unspent(Date date) const;
  [[nodiscard]] std::int64_t unneeded_by_later_days() const;
  void spend(Period period, std::int64_t tokens);

  Core& core_;
  std::int64_t utc_day_tokens_ = 0;  // 0 with nothing to ration.
  std::int64_t plan_tokens_ = 0;
  std::optional<Period> now_;
  std::map<Period, std::int64_t> spent_;
  std::optional<std::int64_t> logged_on_;
};

}  // namespace world_npc::runtime
