#include "model/budget.h"

#include <algorithm>

#include "model/spent_elsewhere.h"

namespace world_npc::model {
namespace {

std::string key_of(Purpose purpose) { return std::string(kPurposeKeys).append(name(purpose)); }
std::string key_of(const std::string& resident) { return "resident:" + resident; }

}  // namespace

std::int64_t BudgetLimits::background_tokens() const {
  return daily_tokens - static_cast<std::int64_t>(static_cast<long double>(daily_tokens) * dialogue_share);
}

Budget::Budget(BudgetLimits limits, std::int64_t utc_day, const std::vector<SpendRecord>& stored,
               const SpentElsewhere* elsewhere)
    : limits_(limits), utc_day_(utc_day), elsewhere_(elsewhere) {
  for (const SpendRecord& record : stored) {
    if (record.utc_day == utc_day) accounts_[record.key].spent = std::max<std::int64_t>(record.tokens, 0);
    if (record.utc_day == utc_day && record.key.starts_with(key_of_world(""))) ++worlds_that_spent_;
  }
}

void Budget::turn_to(std::int64_t utc_day) {
  if (utc_day <= utc_day_) return;
  utc_day_ = utc_day;
  accounts_.clear();
  margins_.clear();
  reached_.clear();
  worlds_that_spent_ = 0;
}

Claim Budget::claim(const Request& request, std::int64_t estimate) const {
  const auto margin = margins_.find(request.purpose);
  return {utc_day_, request.purpose, request.resident, estimate + (margin == margins_.end() ? 0 : margin->second),
          request.payer};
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
  if (claim.tokens > room_for(claim.payer, false)) return Fit::over_for_world;
  if ((capped && claim.tokens > own_room - own.reserved) || claim.tokens > room_for(claim.payer, true))
    return Fit::wait_for_own;
  return claim.tokens > room(claim.purpose, true) ? Fit::wait : Fit::fits;
}

bool Budget::still_fits(const Claim& claim) {
  if (elsewhere_ == nullptr) return true;
  // The others were read for its day, which has passed.
  if (claim.utc_day != utc_day_) return false;
  add(claim, {.reserved = -claim.tokens});
  const bool fits = fit(claim) == Fit::fits;
  add(claim, {.reserved = claim.tokens});
  return fits;
}

BudgetLimit Budget::tighter_limit(const Claim& claim) const {
  return room(claim.purpose, false) < room(Purpose::dialogue, false) ? BudgetLimit::background : BudgetLimit::daily;
}

std::int64_t Budget::excess(const Claim& claim) const {
  std::int64_t left = std::min(room(claim.purpose, false), room_for(claim.payer, false));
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

std::optional<std::int64_t> Budget::background_left() const {
  if (limits_.daily_tokens == 0) return std::nullopt;
  return std::max<std::int64_t>(room(Purpose::summary, true), 0);
}

Budget::Account Budget::account(const std::string& key) const {
  const auto found = accounts_.find(key);
  Account all = found == accounts_.end() ? Account{} : found->second;
  if (elsewhere_ != nullptr) all.spent += elsewhere_->tokens(utc_day_, key);
  return all;
}

std::int64_t Budget::used(Purpose purpose, bool with_reservations) const {
  const Account of_purpose = account(key_of(purpose));
  return of_purpose.spent + (with_reservations ? of_purpose.reserved : 0);
}

std::int64_t Budget::room(Purpose purpose, bool with_reservations) const {
  if (limits_.daily_tokens == 0) return INT64_MAX;
  std::int64_t all = 0;
  for (const Purpose each : kPurposes) all += used(each, with_reservations);
  const std::int64_t left = limits_.daily_tokens - all;
  if (purpose == Purpose::dialogue) return left;
  const std::int64_t background = all - used(Purpose::dialogue, with_reservations);
  const std::int64_t shared = std::min(left, limits_.background_tokens() - background);
  if (purpose == Purpose::summary) return shared;
  // Encounters leave the last quarter to plans and summaries.
  if (purpose == Purpose::encounter) return shared - limits_.background_tokens() / 4;
  return shared - std::max<std::int64_t>(limits_.summary_tokens() - used(Purpose::summary, with_reservations), 0);
}

// The first half of the day's tokens go to whoever asks. The rest are for worlds that have had less than an equal
// share, with one share kept for a world that has yet to ask.
std::int64_t Budget::room_for(const Payer& payer, bool with_reservations) const {
  if (payer.world.empty()) return INT64_MAX;
  const Account own = account(key_of_world(payer.world));
  const std::int64_t had = own.spent + (with_reservations ? own.reserved : 0);
  const std::int64_t by_its_cap = payer.daily_tokens > 0 ? payer.daily_tokens - had : INT64_MAX;
  // A share may be smaller than one request.
  if (limits_.daily_tokens == 0 || had == 0) return by_its_cap;
  const std::int64_t spenders = worlds_that_spent_ + (elsewhere_ != nullptr ? elsewhere_->worlds(utc_day_) : 0);
  const std::int64_t share = limits_.daily_tokens / std::clamp<std::int64_t>(payer.world_count, 1, spenders + 1);
  const std::int64_t of_the_first_half = room(Purpose::dialogue, with_reservations) - limits_.daily_tokens / 2;
  return std::min(by_its_cap, std::max(of_the_first_half, share - had));
}

std::vector<SpendRecord> Budget::add(const Claim& claim, Account change) {
  std::vector<SpendRecord> records;
  if (claim.utc_day != utc_day_) return records;
  records.push_back({utc_day_, key_of(claim.purpose)});
  if (!claim.resident.empty()) records.push_back({utc_day_, key_of(claim.resident)});
  if (!claim.payer.world.empty()) {
    records.push_back({utc_day_, key_of_world(claim.payer.world)});
    if (!accounts_.contains(records.back().key)) ++worlds_that_spent_;
  }
  for (SpendRecord& record : records) {
    Account& changed = accounts_[record.key];
    changed.spent += change.spent;
    changed.reserved += change.reserved;
    record.tokens = changed.spent + changed.reserved;
  }
  return records;
}

}  // namespace world_npc::model
