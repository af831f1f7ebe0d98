#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "base/result.h"
#include "town/conditions/expression.h"

namespace world_npc::conditions {

// Letters, digits and underscores, with no digit first.
[[nodiscard]] bool is_name(std::string_view text);

// Words, numbers, times and signs.
[[nodiscard]] std::vector<std::string_view> tokens_of(std::string_view text);

// The names that one file may use. An error has a code, a message and a hint, but no place.
class Vocabulary {
 public:
  struct Word {
    Expression::Type type = Expression::Type::number;
    Step step;
    std::optional<Piece> shown_as;   // In a line, if not as its number.
    bool is_text = false;            // Only a line can use it.
    bool may_be_redeclared = false;  // By a dialog, which then means its own.
  };

  // With the built-in names.
  Vocabulary();

  Result<void, Diagnostic> declare(std::string_view name, Word word);
  Result<void, Diagnostic> declare_world_flag(std::string_view name, DeclaredFlag flag);
  Result<void, Diagnostic> declare_good(std::string_view id);
  void declare_season(const std::string& id);
  // Gives "and" for "AND", unless that is a declared name.
  [[nodiscard]] std::string_view as_meant(std::string_view token) const;
  // In any letter case, unless two names differ only in that.
  [[nodiscard]] Result<Word, Diagnostic> find(std::string_view name) const;

  [[nodiscard]] Result<Expression, Diagnostic> expression(std::string_view text) const;
  [[nodiscard]] Result<Expression, Diagnostic> condition(std::string_view text) const;
  [[nodiscard]] Result<Effect, Diagnostic> effect(std::string_view text) const;
  [[nodiscard]] Result<std::vector<Piece>, Diagnostic> line(std::string_view text) const;

  // If set, it tells whether an act's place exists.
  std::function<bool(std::string_view location_id)> has_location;

 private:
  [[nodiscard]] Result<Effect, Diagnostic> act(std::string_view text) const;

  std::map<std::string, Word, std::less<>> words_;
};

}  // namespace world_npc::conditions
