#pragma once

#include <functional>
#include <optional>
#include <span>

#include "town/conditions/expression.h"
#include "town/ledger.h"
#include "town/plan.h"

namespace world_npc::conditions {

// All that a condition can read. A `do` can change only the account, the flags and the liking.
struct Facts {
  Account account;
  Flags flags;
  std::string npc_name;
  std::string player_name;
  CalendarTime time;
  ActivityKind activity = ActivityKind::rest;
  std::vector<std::string> notice_tags;
  bool familiar = false;  // They had met before this conversation.
  bool ok = true;         // The latest `do` went through.
  std::int64_t liking = 0;
  Flags world_flags;
  std::vector<std::string> known;  // The ids of happenings and calendar events, in lower case.
  std::string season;
};

// The facts at one moment. Each value is worked out once, so values that build on one another cannot multiply the cost.
class Reading {
 public:
  explicit Reading(const Facts& facts, std::span<const Expression> values = {});

  [[nodiscard]] std::int64_t of(const Expression& expression) const;
  [[nodiscard]] bool allows(const std::optional<Expression>& when) const { return !when || of(*when) != 0; }
  [[nodiscard]] std::string text_of(const Piece& piece) const;

 private:
  [[nodiscard]] std::int64_t read(const Step& step) const;

  const Facts& facts_;
  std::vector<std::int64_t> values_;
};

// What a `do` leaves to its caller.
struct Signals {
  std::vector<std::string> raised;  // Events for the game's backend.
  std::optional<ActCall> act;
};

using MayAct = std::function<bool(const ActCall&)>;

// All or nothing, as `facts.ok` then tells. Without `may_act`, an act cannot be done.
[[nodiscard]] Signals carry_out(std::span<const Effect> effects, Facts& facts, std::span<const Expression> values = {},
                                const MayAct& may_act = {});

}  // namespace world_npc::conditions
