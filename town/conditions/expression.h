#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "town/act.h"

// The language of `when`, `do` and {names}, which dialogs, acts and secrets share. docs/dialog.md describes it.
namespace world_npc::conditions {

inline constexpr std::int64_t kMaxLiking = 100;  // Either way.

// One step of an expression in postfix order. True is 1 and false is 0.
struct Step {
  // clang-format off
  enum class Op : std::uint8_t {
    constant, value, flag, world_flag, liking, credits, space, goods, time, hour, day, activity, notice, familiar, ok,
    knows, season,
    negate, invert,  // Those above give one, these take one, and the rest take two.
    add, subtract, multiply, divide, remainder, less, at_most, greater, at_least, equal, unequal, both, either,
  };
  // clang-format on

  Op op = Op::constant;
  std::int64_t number = 0;  // A constant, a value's position, a flag's default, a weekday or an activity kind.
  std::string name;         // Of a flag, a good, a notice's tag, a happening or a season.
};

struct Expression {
  enum class Type : std::uint8_t { number, truth };

  Type type = Type::number;
  std::vector<Step> steps;
};

// One statement of a `do`.
struct Effect {
  enum class Kind : std::uint8_t { credits, goods, flag, world_flag, liking, raise, act };

  Kind kind = Kind::raise;
  std::string name;
  Expression amount;  // What credits or goods change by, or what a flag or the liking becomes.
  ActCall act;
};

// A line is its pieces, joined.
struct Piece {
  enum class Kind : std::uint8_t { text, npc, player, time, expression };

  Kind kind = Kind::text;
  std::string text;
  Expression expression;
};

// By name. Only those that have been set are here.
using Flags = std::map<std::string, std::int64_t, std::less<>>;

struct DeclaredFlag {
  Expression::Type type = Expression::Type::number;
  std::int64_t start = 0;
};
using DeclaredFlags = std::map<std::string, DeclaredFlag, std::less<>>;

}  // namespace world_npc::conditions
