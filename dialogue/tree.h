#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "town/ledger.h"
#include "town/plan.h"

// Dialog trees: read from a file, checked whole, and stepped through. docs/dialog.md describes the file. No I/O.
namespace world_npc::dialogue {

inline constexpr int kDialogFormat = 1;
inline constexpr std::size_t kMaxDialogBytes = std::size_t{1} << 20;
inline constexpr std::size_t kMaxChoices = 9;

// One step of an expression in postfix order. True is 1 and false is 0.
struct Step {
  // clang-format off
  enum class Op : std::uint8_t {
    constant, value, flag, credits, space, goods, time, hour, day, activity, notice, familiar, ok,  // Give one.
    negate, invert,                                                                                 // Take one.
    add, subtract, multiply, divide, remainder, less, at_most, greater, at_least, equal, unequal, both, either,
  };
  // clang-format on

  Op op = Op::constant;
  std::int64_t number = 0;  // A constant, a value's position, a flag's default, a weekday or an activity kind.
  std::string name;         // Of a flag, a good or a notice's tag.
};

struct Expression {
  enum class Type : std::uint8_t { number, truth };

  Type type = Type::number;
  std::vector<Step> steps;
};

// One statement of a `do`.
struct Effect {
  enum class Kind : std::uint8_t { credits, goods, flag, raise };

  Kind kind = Kind::raise;
  std::string name;
  Expression amount;  // What credits or goods change by, or what a flag becomes.
};

// A line is its pieces, joined.
struct Piece {
  enum class Kind : std::uint8_t { text, npc, player, time, expression };

  Kind kind = Kind::text;
  std::string text;
  Expression expression;
};

struct Choice {
  std::string text;
  std::size_t to = 0;
  std::optional<Expression> when;
};

struct TreeNode {
  std::string id;
  std::vector<Piece> line;
  std::vector<Effect> effects;
  std::vector<Choice> choices;  // None at an end.
};

struct Tree {
  std::string source;   // Without comments or layout. Trees with the same source are the same build.
  std::string speaker;  // If empty, the NPC's name,
  std::string title;    // and its role.
  std::size_t start = 0;
  std::vector<Expression> values;  // Each reads only those before it.
  std::vector<TreeNode> nodes;
};

struct ReadTree {
  std::shared_ptr<const Tree> tree;  // Null if any problem is an error.
  Diagnostics problems;
};

// Reports every problem at once. `file` is for the messages.
[[nodiscard]] ReadTree read_tree(std::string_view text, std::string_view file);

// A resident's, by name. Every dialog that declares a name shares that flag.
using Flags = std::map<std::string, std::int64_t, std::less<>>;

// All that a tree can read. It can change only the account and the flags.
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
};

struct Shown {
  std::string line;
  std::vector<std::size_t> choices;  // Positions in the node's.
  std::vector<std::string> raised;   // Events for the game's backend.
};

// Runs the node's `do`, all or nothing, then fills its line and hides the choices whose `when` is false.
[[nodiscard]] Shown enter(const Tree& tree, const TreeNode& node, Facts& facts);
[[nodiscard]] bool is_open(const Tree& tree, const Choice& choice, const Facts& facts);

}  // namespace world_npc::dialogue
