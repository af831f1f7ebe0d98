#include "model/budget.h"

#include <algorithm>

namespace world_npc::model {
namespace {

std::string key_of(Purpose purpose) { return "purpose:" + std::string(name(purpose)); }
std::string key_of(const std::string& resident) { return "resident:" + resident; }

}  // namespace

Budget::Budget(BudgetLimits limits, std::int64_t utc_day, const std::vector<SpendRecord>& stored)
    : limits_(limits), utc_day_(utc_day) {
  for (const SpendRecord& record : stored) {
    if (record.utc_day == utc_day) accounts_[record.key].spent = std::max<std::int64_t>(record.tokens, 0);
  }
}

void Budget::turn_to(std::int64_t utc_day) {
  if (utc_day <= utc_day_) return;
  utc_day_ = utc_day;
  accounts_.clear();
  margins_.clear();
}

Claim Budget::claim(Purpose purpose, const std::string& resident, std::int64_t estimate) const {
  const auto margin = margins_.find(purpose);
  return {utc_day_, purpose, resident, estimate + (margin == margins_.end() ? 0 : margin->second)};
}

void Budget::note_underestimate(Purpose purpose, std::int64_t tokens) {
  margins_[purpose] = std::max(margins_[purpose], tokens);
}

Budget::Fit Budget::fit(const Claim& claim) const {
  const bool capped = !claim.resident.empty() && limits_.resident_daily_tokens > 0;
  const Account own = account(key_of(claim.resident));
  const std::int64_t own_room = limits_.resident_daily_tokens - own.spent;
  if (claim.tokens > room(claim.purpose, false)) return Fit::over;
  if (capped && claim.tokens > own_room) return Fit::over_for_resident;
  if (capped && claim.tokens > own_room - own.reserved) return Fit::wait_for_resident;
  return claim.tokens > room(claim.purpose, true) ? Fit::wait : Fit::fits;
}

std::int64_t Budget::excess(const Claim& claim) const {
  std::int64_t left = room(claim.purpose, false);
  if (!claim.resident.empty() && limits_.resident_daily_tokens > 0) {
    left = std::min(left, limits_.resident_daily_tokens - account(key_of(claim.resident)).spent);
  }
  return std::max<std::int64_t>(claim.tokens - left, 0);
}

std::vector<SpendRecord> Budget::reserve(const Claim& claim) { return add(claim, {.reserved = claim.tokens}); }

std::vector<SpendRecord> Budget::settle(const Claim& claim, std::int64_t used) {
  return add(claim, {.spent = used, .reserved = -claim.tokens});
}

std::int64_t Budget::spent(Purpose purpose) const { return account(key_of(purpose)).spent; }

std::optional<std::int64_t> Budget::background_limit() const {
  if (limits_.daily_tokens == 0) return std::nullopt;
  const auto share = static_cast<std::int64_t>(static_cast<long double>(limits_.daily_tokens) * limits_.dialogue_share);
  return limits_.daily_tokens - share;
}

std::optional<std::int64_t> Budget::background_left() const {
  if (limits_.daily_tokens == 0) return std::nullopt;
  return std::max<std::int64_t>(room(Purpose::plan, true), 0);
}

Budget::Account Budget::account(const std::string& key) const {
  const auto found = accounts_.find(key);
  return found == accounts_.end() ? Account{} : found->second;
}

std::int64_t Budget::room(Purpose purpose, bool with_reservations) const {
  if (limits_.daily_tokens == 0) return INT64_MAX;
  std::int64_t all = 0;
  std::int64_t background = 0;
  for (const Purpose each : kPurposes) {
    const Account of_purpose = account(key_of(each));
    const std::int64_t used = of_purpose.spent + (with_reservations ? of_purpose.reserved : 0);
    all += used;
    if (each != Purpose::dialogue) background += used;
  }
  const std::int64_t left = limits_.daily_tokens - all;
  if (purpose == Purpose::dialogue) return left;
  // Encounters leave the last quarter to plans and summaries.
  const std::int64_t kept = purpose == Purpose::encounter ? *background_limit() / 4 : 0;
  return std::min(left, *background_limit() - background) - kept;
}

std::vector<SpendRecord> Budget::add(const Claim& claim, Account change) {
  std::vector<SpendRecord> records;
  if (claim.utc_day != utc_day_) return records;
  records.push_back({utc_day_, key_of(claim.purpose)});
  if (!claim.resident.empty()) records.push_back({utc_day_, key_of(claim.resident)});
  for (SpendRecord& record : records) {
    Account& changed = accounts_[record.key];
    changed.spent += change.spent;
    changed.reserved += change.reserved;
    record.tokens = changed.spent + changed.reserved;
  }
  return records;
}

}  // namespace world_npc::model
