#pragma once

#include <optional>
#include <vector>

#include "base/json_fields.h"
#include "town/conditions/vocabulary.h"

namespace world_npc::conditions {

inline constexpr std::size_t kMaxStatementCharacters = 300;

// Reads the parts of a dialog or a world file that are in the language, and reports each mistake where it stands.
class JsonReader {
 public:
  JsonReader(const Vocabulary& words, JsonProblems& problems) : words_(words), problems_(problems) {}

  template <class Value>
  bool report(const Json& at, const Result<Value, Diagnostic>& result) {
    if (!result) problems_.error(at, result.error().code, result.error().message, result.error().hint);
    return result.has_value();
  }

  // Reads text, and compiles it with one of the vocabulary's methods.
  template <class Value>
  std::optional<Value> compile(const Json& json, std::string_view key, std::size_t max_characters,
                               Result<Value, Diagnostic> (Vocabulary::*method)(std::string_view) const) {
    const auto text = problems_.text(json, key, max_characters);
    if (!text || problems_.error_count() > JsonProblems::kMaxOfEachSeverity) return std::nullopt;
    auto result = (words_.*method)(*text);
    return report(json, result) ? std::optional(std::move(*result)) : std::nullopt;
  }

  // The object's "when", and its "do".
  std::optional<Expression> when(JsonFields& fields);
  std::vector<Effect> effects(JsonFields& fields);
  // A whole number, true or false.
  DeclaredFlag constant(const Json& json);
  // The member, if it is an object of no more than `most`.
  Json members(JsonFields& fields, std::string_view key, std::size_t most);

 private:
  void add_effect(const Json& json, std::vector<Effect>& effects);

  const Vocabulary& words_;
  JsonProblems& problems_;
};

}  // namespace world_npc::conditions
