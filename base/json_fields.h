#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "base/geometry.h"
#include "base/json.h"

namespace world_npc {

// Collects what is wrong with one JSON file or request, so that its author sees every problem at once.
class JsonProblems {
 public:
  static constexpr std::size_t kMaxOfEachSeverity = 500;

  explicit JsonProblems(std::string file = {}) : file_(std::move(file)) {}

  void error(const Json& at, std::string_view code, std::string message, std::string hint = {});
  void warning(const Json& at, std::string_view code, std::string message, std::string hint = {});
  void add(Diagnostic diagnostic);

  [[nodiscard]] std::size_t error_count() const { return errors_; }
  [[nodiscard]] const Diagnostics& all() const { return found_; }

  // Checked values. Each reports a value of the wrong kind or out of range under `name`, and gives nullopt for it.
  // A missing value gives nullopt silently. Numbers and switches may be written in quotes, and 12.0 is 12.
  std::optional<std::string> text(const Json& value, std::string_view name, std::size_t max_characters);  // Trimmed.
  std::optional<double> number(const Json& value, std::string_view name, double min, double max);
  std::optional<std::int64_t> integer(const Json& value, std::string_view name, std::int64_t min, std::int64_t max);
  std::optional<bool> boolean(const Json& value, std::string_view name);
  std::optional<Point> point(const Json& value, std::string_view name);  // [x, y]
  // The position in `words` of the value, in any letter case.
  std::optional<std::size_t> word(const Json& value, std::string_view name, std::span<const std::string_view> words);
  // The value if it is an array within the limit, else a missing one. Too many items have the code "too_large".
  Json array(const Json& value, std::string_view name, std::size_t max_items);

 private:
  std::string file_;
  Diagnostics found_;
  std::size_t errors_ = 0;
  std::size_t warnings_ = 0;
};

inline constexpr double kMaxCoordinate = 1e9;

// Reads one object's members through JsonProblems. Keys match in any letter case, and null counts as left out.
// Keys are kept as views, so pass literals.
class JsonFields {
 public:
  // `what` names the object in messages ("an NPC"). Anything but an object is reported, and reads as empty.
  JsonFields(Json object, std::string_view what, JsonProblems& problems);

  // Reports each of these that is left out or is blank text.
  void require(std::initializer_list<std::string_view> keys);
  // Call last: warns of each key that nothing asked for, with the nearest that was, and refuses repeated keys.
  void check_keys();

  [[nodiscard]] Json get(std::string_view key);
  [[nodiscard]] const Json& object() const { return object_; }

  std::optional<std::string> text(std::string_view key, std::size_t max_characters);
  std::optional<double> number(std::string_view key, double min, double max);
  std::optional<std::int64_t> integer(std::string_view key, std::int64_t min, std::int64_t max);
  std::optional<bool> boolean(std::string_view key);
  std::optional<Point> point(std::string_view key);
  Json array(std::string_view key, std::size_t max_items);
  // An array of text, without blank items.
  std::vector<std::string> texts(std::string_view key, std::size_t max_items, std::size_t max_characters);
  // `words` are in the order of the enum's values.
  template <class Enum>
  std::optional<Enum> word(std::string_view key, std::span<const std::string_view> words) {
    const auto position = problems_.word(get(key), key, words);
    return position ? std::optional(static_cast<Enum>(*position)) : std::nullopt;
  }

 private:
  Json object_;
  std::string_view what_;
  JsonProblems& problems_;
  std::vector<std::string_view> asked_;
  std::size_t found_ = 0;
};

// on/off, true/false, yes/no, 1/0 or enabled/disabled, in any letter case.
[[nodiscard]] std::optional<bool> parse_switch(std::string_view text);
// A finite decimal number, with spaces around it allowed.
[[nodiscard]] std::optional<double> parse_number(std::string_view text);

}  // namespace world_npc
