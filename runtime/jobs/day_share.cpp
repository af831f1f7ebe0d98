#include "runtime/jobs/day_share.h"

#include <cmath>

#include "base/log.h"
#include "runtime/jobs/budget_log.h"

namespace world_npc::runtime {
namespace {

// In the `spending` table, before the date.
constexpr std::string_view kKey = "town-day:";
constexpr std::int64_t kUtcDaysKept = 7;

// Worlds that are awake have equal parts of the budget.
std::int64_t tokens_to_ration(const Setup& setup) {
  model::BudgetLimits limits = setup.budget;
  if (limits.daily_tokens > 0)
    limits.daily_tokens = std::max<std::int64_t>(limits.daily_tokens / setup.awake_worlds(), 1);
  if (setup.daily_token_cap > 0 && (limits.daily_tokens == 0 || setup.daily_token_cap < limits.daily_tokens))
    limits.daily_tokens = setup.daily_token_cap;
  return limits.planning_tokens();
}

}  // namespace

DayShare::DayShare(Core& core) : core_(core) {
  if (core.setup.model == nullptr) return;
  const auto load = [this](storage::Tables& tables) {
    for (const auto& [utc_day, key, tokens] : tables.all_spending()) {
      const auto date = key.starts_with(kKey) ? parse_iso_time(key.substr(kKey.size())) : std::nullopt;
      if (date) spent_[{utc_day, date->reading.date()}] = tokens;
    }
  };
  if (const auto loaded = core.setup.store->run(load, storage::Access::read); !loaded)
    log::error("cannot read what the town's day has spent: " + loaded.error());
  if (!spent_.empty()) now_ = spent_.rbegin()->first;
}

void DayShare::turn_to_today(std::int64_t plan_tokens) {
  plan_tokens_ = plan_tokens;
  utc_day_tokens_ = tokens_to_ration(core_.setup);
  const executor::World& world = *core_.world;
  const Date today = world.calendar().reading(world.now()).date();
  const std::optional<Period> before = std::exchange(now_, Period{core_.time.utc_ms() / kMsPerDay, today});
  if (!before || before->second == today) return;
  spent_.erase(spent_.begin(), spent_.lower_bound({now_->first - kUtcDaysKept, Date{}}));
  if (unspent(today) != share()) return;
  // A share too small for a single plan is saved up until it is enough, and one that was overrun is paid back.
  spend(*now_, -std::min(unspent(before->second), std::max<std::int64_t>(plan_tokens - share(), 0)));
}

double DayShare::day_ms() const { return core_.world->pace().day_length_minutes * kMsPerMinute; }

std::int64_t DayShare::share() const {
  return static_cast<std::int64_t>(static_cast<double>(utc_day_tokens_) * (day_ms() / kMsPerDay));
}

WorldTime DayShare::day_ends_at() const { return core_.world->calendar().when(CalendarTime::at(now_->second + 1, 0)); }

std::int64_t DayShare::spent_in(Period period) const {
  const auto found = spent_.find(period);
  return found == spent_.end() ? 0 : found->second;
}

// It looks back only as far as a day can reach, so one whose clock stays paused gets a new share in time.
std::int64_t DayShare::unspent(Date date) const {
  std::int64_t left = share();
  const auto reach = std::min(static_cast<std::int64_t>(std::ceil(day_ms() / kMsPerDay)), kUtcDaysKept);
  for (std::int64_t back = 0; back <= reach; ++back) left -= spent_in({now_->first - back, date});
  return left;
}

// What is left of this UTC day, less the first plans of the town days that have yet to begin in it.
std::int64_t DayShare::unneeded_by_later_days() const {
  std::int64_t left = utc_day_tokens_;
  const auto end = spent_.lower_bound({now_->first + 1, Date{}});
  for (auto entry = spent_.lower_bound({now_->first, Date{}}); entry != end; ++entry) left -= entry->second;
  const executor::Census census = core_.world->census();
  const auto planners = static_cast<std::int64_t>(census.model_plans - census.reused_plans + census.first_plans_wanted);
  const WorldTime utc_day_ends_at = (core_.world->now() / kMsPerDay + 1) * kMsPerDay;
  const double later_days = std::ceil(static_cast<double>(utc_day_ends_at - day_ends_at()) / day_ms());
  return left - std::max<std::int64_t>(std::llround(later_days), 0) * std::min(share(), planners * plan_tokens_);
}

// A day that began before this UTC day competes for it with the next. It may have as much of what it then had left as
// it has hours in this one. So a large town's spending moves towards its own midnight, and no day goes without.
bool DayShare::covers_first_plan() const {
  if (utc_day_tokens_ == 0) return true;
  const std::int64_t left = unspent(now_->second);
  const std::int64_t spent_now = spent_in(*now_);
  const WorldTime overlap_ms = day_ends_at() - core_.world->now() / kMsPerDay * kMsPerDay;
  const double part = overlap_ms >= kMsPerDay ? 1 : std::min(static_cast<double>(overlap_ms) / day_ms(), 1.0);
  const std::int64_t by_right = std::llround(static_cast<double>(left + spent_now) * part) - spent_now;
  return left >= plan_tokens_ && (by_right >= plan_tokens_ || unneeded_by_later_days() >= plan_tokens_);
}

bool DayShare::covers_extra(std::int64_t tokens) const {
  if (utc_day_tokens_ == 0) return true;
  const executor::Census census = core_.world->census();
  const std::size_t away =
      core_.world->town()->npc_count() - census.model_plans - census.fallback_plans - census.placements;
  // Those who are away may come, but a large cast that never does must not stop every revision.
  const std::int64_t needed = static_cast<std::int64_t>(census.first_plans_wanted) * plan_tokens_ +
                              std::min(static_cast<std::int64_t>(away) * plan_tokens_, share() / 10);
  return unspent(now_->second) - needed >= tokens && unneeded_by_later_days() - needed >= tokens;
}

void DayShare::note_refusal() {
  if (std::exchange(logged_on_, now_->first) != now_->first && !core_.setup.is_one_of_many())
    log_day_share_spent(share());
}

DayShare::SetAside DayShare::set_aside(std::int64_t tokens) {
  spend(*now_, tokens);
  return {*now_, tokens};
}

void DayShare::settle(const SetAside& set_aside, std::int64_t used) {
  spend(set_aside.period, used - set_aside.tokens);
}

// The store keeps order, so what is set aside is on disk before the call's own reservation lets it go.
void DayShare::spend(Period period, std::int64_t tokens) {
  if (utc_day_tokens_ == 0 || tokens == 0) return;
  const storage::Spending total{period.first, std::string(kKey) + format_date(period.second), spent_[period] += tokens};
  core_.outbox.write([total](storage::Tables& tables) { tables.put_spending(total); }, {});
}

}  // namespace world_npc::runtime
