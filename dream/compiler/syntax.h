#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "dream/error.h"

// The tree that both versions of the language parse to. Its views point into the Source.
namespace world_npc::dream {

struct Source {
  std::string module;  // Empty for the entry file.
  std::string text;
};

struct Position {
  const Source* source = nullptr;
  int line = 1;
  int column = 1;
};

// One step of an expression in postfix order, which keeps a long sum from becoming a deep tree.
struct Term {
  enum class Op { number, name, negate, sin, cos, add, subtract, multiply, divide };
  Op op = Op::number;
  Position at;
  double number = 0;
  std::string_view name;
};

struct Value {
  enum class Kind { expression, text, colour, flag, list, call };
  Kind kind = Kind::expression;
  Position at;
  std::string text;  // Also a colour, "true" or "false", or the name called.
  std::vector<Term> terms;
  std::vector<Value> items;  // A list's items or a call's fields.
  std::string_view field;    // Its name, when it is a field.
  Position field_at;

  // The name, if the value is nothing else.
  [[nodiscard]] std::string_view bare_name() const { return terms.size() == 1 ? terms[0].name : std::string_view(); }
};

struct Keyword;

struct Statement {
  std::string_view keyword;
  Position at;
  std::string name;
  Position name_at;
  std::string path;
  std::vector<Value> fields;
  bool has_block = false;
  std::vector<Statement> children;
  const Keyword* rule = nullptr;  // Set by check().

  [[nodiscard]] const Value* find(std::string_view field) const;
};

struct File {
  int version = 2;
  Position at;
  std::vector<Statement> statements;
};

struct Problem {
  ErrorCode code;
  std::string message;
  std::string hint;
  std::string expected;
};

// Throws the CompileError that compile() returns: only the first error is reported, so nothing needs to go on.
[[noreturn]] void refuse(Position at, std::string path, Problem problem);

// A mistake in a statement, or in the value of one of its fields.
[[noreturn]] void refuse(const Statement& statement, Problem problem);
[[noreturn]] void refuse(const Statement& statement, std::string_view field, Position at, Problem problem);

// An E_BUDGET for having more than `limit` of `what`.
[[nodiscard]] Problem over_budget(std::size_t limit, std::string_view what, std::string hint);

}  // namespace world_npc::dream
