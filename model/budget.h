#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/string_map.h"
#include "model/request.h"

namespace world_npc::model {

class SpentElsewhere;

// For each UTC day. 0 lifts a limit.
struct BudgetLimits {
  // With a daily limit: what background work may use, the part of that which only summaries may, and the rest.
  [[nodiscard]] std::int64_t background_tokens() const;
  [[nodiscard]] std::int64_t summary_tokens() const { return background_tokens() / 10; }
  [[nodiscard]] std::int64_t planning_tokens() const { return background_tokens() - summary_tokens(); }

  std::int64_t daily_tokens = 2'000'000;
  double dialogue_share = 0.5;  // From 0 to 1: what background work must leave.
  std::int64_t resident_daily_tokens = 100'000;
};

enum class BudgetLimit { daily, background, resident, world };

// What a purpose or a world has spent is stored under these keys.
inline constexpr std::string_view kPurposeKeys = "purpose:";
[[nodiscard]] inline std::string key_of_world(std::string_view id) { return "world:" + std::string(id); }

// A running total, open reservations included. It replaces any earlier record with the same day and key.
struct SpendRecord {
  std::int64_t utc_day = 0;  // Days since 1970-01-01.
  std::string key;           // "purpose:plan", "resident:<Request::resident>" or a world's.
  std::int64_t tokens = 0;

  bool operator==(const SpendRecord&) const = default;
};

struct Claim {
  std::int64_t utc_day = 0;
  Purpose purpose = Purpose::plan;
  std::string resident;
  std::int64_t tokens = 0;
  Payer payer;
};

// One day's accounts. Not thread-safe.
class Budget {
 public:
  enum class Fit {
    fits,
    wait,          // Only open reservations are in the way.
    wait_for_own,  // Only this resident's or this world's are.
    over,
    over_for_resident,
    over_for_world,
  };

  Budget(BudgetLimits limits, std::int64_t utc_day, const std::vector<SpendRecord>& stored,
         const SpentElsewhere* elsewhere = nullptr);

  // A later day starts empty. An earlier one is ignored, so that a clock set back gives nothing.
  void turn_to(std::int64_t utc_day);

  // `estimate`, raised by the most that the server has today reported above an estimate for this purpose.
  [[nodiscard]] Claim claim(const Request& request, std::int64_t estimate) const;
  void note_underestimate(Purpose purpose, std::int64_t tokens);

  [[nodiscard]] Fit fit(const Claim& claim) const;
  // For a claim that is reserved, once it is known what the other processes had reserved by then.
  [[nodiscard]] bool still_fits(const Claim& claim);
  // Which of the two limits that all share leaves less room for the claim.
  [[nodiscard]] BudgetLimit tighter_limit(const Claim& claim) const;
  // True the first time in a day.
  bool note_reached(BudgetLimit limit) { return reached_.insert(limit).second; }
  // By how much the claim is too large, even with no other reservation open.
  [[nodiscard]] std::int64_t excess(const Claim& claim) const;
  // Both return the records to store.
  std::vector<SpendRecord> reserve(const Claim& claim);
  std::vector<SpendRecord> settle(const Claim& claim, std::int64_t used);

  [[nodiscard]] std::int64_t spent(Purpose purpose) const;
  // Nullopt without a daily limit.
  [[nodiscard]] std::optional<std::int64_t> background_left() const;

 private:
  struct Account {
    std::int64_t spent = 0;
    std::int64_t reserved = 0;
  };

  [[nodiscard]] Account account(const std::string& key) const;
  [[nodiscard]] std::int64_t used(Purpose purpose, bool with_reservations) const;
  [[nodiscard]] std::int64_t room(Purpose purpose, bool with_reservations) const;
  [[nodiscard]] std::int64_t room_for(const Payer& payer, bool with_reservations) const;
  std::vector<SpendRecord> add(const Claim& claim, Account change);

  BudgetLimits limits_;
  std::int64_t utc_day_;
  const SpentElsewhere* elsewhere_;
  StringMap<Account> accounts_;
  std::map<Purpose, std::int64_t> margins_;
  std::set<BudgetLimit> reached_;
  std::int64_t worlds_that_spent_ = 0;
};

}  // namespace world_npc::model
