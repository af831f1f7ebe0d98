#include "base/json_fields.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"

namespace world_npc {
namespace {

bool same_key(std::string_view written, std::string_view key) { return equals_ignoring_case(trim(written), key); }

std::optional<double> as_number(const Json& value) {
  return value.is_number() ? value.number() : parse_number(value.text());
}

}  // namespace

std::optional<bool> parse_switch(std::string_view text) {
  const std::string word = ascii_lower(trim(text));
  if (word == "on" || word == "true" || word == "yes" || word == "1" || word == "enabled") return true;
  if (word == "off" || word == "false" || word == "no" || word == "0" || word == "disabled") return false;
  return std::nullopt;
}

std::optional<double> parse_number(std::string_view text) {
  text = trim(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(number)) return std::nullopt;
  return number;
}

void JsonProblems::error(const Json& at, std::string_view code, std::string message, std::string hint) {
  add({Severity::error, std::string(code), file_, at.line(), at.column(), std::move(message), std::move(hint)});
}

void JsonProblems::warning(const Json& at, std::string_view code, std::string message, std::string hint) {
  add({Severity::warning, std::string(code), file_, at.line(), at.column(), std::move(message), std::move(hint)});
}

void JsonProblems::add(Diagnostic diagnostic) {
  const std::size_t count = ++(diagnostic.severity == Severity::error ? errors_ : warnings_);
  if (diagnostic.file.empty()) diagnostic.file = file_;
  if (count <= kMaxOfEachSeverity) {
    found_.push_back(std::move(diagnostic));
  } else if (count == kMaxOfEachSeverity + 1) {
    found_.push_back({.severity = diagnostic.severity,
                      .code = "too_many_problems",
                      .file = file_,
                      .message = fmt::format("only the first {} are listed", kMaxOfEachSeverity),
                      .hint = "mend these, then check again"});
  }
}

std::optional<std::string> JsonProblems::text(const Json& value, std::string_view name, std::size_t max_characters) {
  if (!value.exists()) return std::nullopt;
  if (!value.is_string()) {
    error(value, "wrong_type", fmt::format("\"{}\" must be text", name), "write it in double quotes");
    return std::nullopt;
  }
  const std::string_view content = trim(value.text());
  if (content.size() > max_characters && count_characters(content) > max_characters) {
    error(value, "too_long", fmt::format("\"{}\" is over {} characters", name, max_characters), "shorten it");
    return std::nullopt;
  }
  return std::string(content);
}

std::optional<double> JsonProblems::number(const Json& value, std::string_view name, double min, double max) {
  if (!value.exists()) return std::nullopt;
  const auto number = as_number(value);
  if (number && *number >= min && *number <= max) return number;
  error(value, number ? "out_of_range" : "wrong_type",
        fmt::format("\"{}\" must be a number from {} to {}", name, min, max),
        "write digits, with a point before any fraction");
  return std::nullopt;
}

std::optional<std::int64_t> JsonProblems::integer(const Json& value, std::string_view name, std::int64_t min,
                                                  std::int64_t max) {
  if (!value.exists()) return std::nullopt;
  const auto number = as_number(value);
  if (number && *number == std::trunc(*number) && std::abs(*number) <= 0x1p53) {
    const auto whole = static_cast<std::int64_t>(*number);
    if (whole >= min && whole <= max) return whole;
  }
  error(value, number ? "out_of_range" : "wrong_type",
        fmt::format("\"{}\" must be a whole number from {} to {}", name, min, max), "write digits, with no fraction");
  return std::nullopt;
}

std::optional<bool> JsonProblems::boolean(const Json& value, std::string_view name) {
  if (!value.exists()) return std::nullopt;
  if (value.is_bool()) return value.boolean();
  const auto truth = parse_switch(value.as_written());
  if (!truth) error(value, "wrong_type", fmt::format("\"{}\" must be true or false", name), "write true or false");
  return truth;
}

std::optional<Point> JsonProblems::point(const Json& value, std::string_view name) {
  if (!value.exists()) return std::nullopt;
  if (!value.is_array() || value.size() != 2) {
    error(value, "wrong_type", fmt::format("\"{}\" must be a point", name), "write it as [x, y]");
    return std::nullopt;
  }
  const auto x = number(value.at(0), name, -kMaxCoordinate, kMaxCoordinate);
  const auto y = number(value.at(1), name, -kMaxCoordinate, kMaxCoordinate);
  return x && y ? std::optional(Point{*x, *y}) : std::nullopt;
}

std::optional<std::size_t> JsonProblems::word(const Json& value, std::string_view name,
                                              std::span<const std::string_view> words) {
  if (!value.exists()) return std::nullopt;
  const auto found = std::ranges::find_if(words, [&](std::string_view word) { return same_key(value.text(), word); });
  if (found != words.end()) return static_cast<std::size_t>(found - words.begin());
  error(value, "unknown_word", fmt::format("\"{}\" must be one of: {}", name, fmt::join(words, ", ")),
        did_you_mean(value.text(), words, "write one of these, in double quotes"));
  return std::nullopt;
}

Json JsonProblems::array(const Json& value, std::string_view name, std::size_t max_items) {
  if (!value.exists()) return {};
  if (!value.is_array()) {
    error(value, "wrong_type", fmt::format("\"{}\" must be an array", name), "write it in square brackets");
    return {};
  }
  if (value.size() > max_items) {
    error(value, "too_large", fmt::format("\"{}\" has over {} items", name, max_items), "use fewer");
    return {};
  }
  return value;
}

JsonFields::JsonFields(Json object, std::string_view what, JsonProblems& problems)
    : object_(std::move(object)), what_(what), problems_(problems) {
  asked_.reserve(24);
  if (object_.is_object()) return;
  if (object_.exists()) {
    problems_.error(object_, "wrong_type", fmt::format("{} must be an object", what_), "write it in braces");
  }
  object_ = {};
}

Json JsonFields::get(std::string_view key) {
  Json value = object_.member(key);
  if (std::ranges::find(asked_, key) == asked_.end()) {
    asked_.push_back(key);
    found_ += value.exists() ? 1 : 0;
  }
  return value.is_null() ? Json() : value;
}

void JsonFields::require(std::initializer_list<std::string_view> keys) {
  if (!object_.exists()) return;
  for (const std::string_view key : keys) {
    const Json value = get(key);
    if (value.exists() && !(value.is_string() && trim(value.text()).empty())) continue;
    problems_.error(value.exists() ? value : object_, "missing", fmt::format("{} needs \"{}\"", what_, key),
                    fmt::format("give \"{}\" a value", key));
  }
}

void JsonFields::check_keys() {
  if (found_ == object_.size()) return;
  std::vector<bool> seen(asked_.size());
  for (const Json& member : object_) {
    const auto known = std::ranges::find_if(asked_, [&](std::string_view key) { return same_key(member.key(), key); });
    if (known == asked_.end()) {
      problems_.warning(member, "unknown_key", fmt::format("{} has no key {}", what_, in_quotes(member.key())),
                        did_you_mean(member.key(), asked_, "it is ignored; remove it"));
      continue;
    }
    const auto position = static_cast<std::size_t>(known - asked_.begin());
    if (seen[position]) {
      problems_.error(member, "repeated_key", fmt::format("{} has \"{}\" twice", what_, *known), "remove one of them");
    }
    seen[position] = true;
  }
}

std::optional<std::string> JsonFields::text(std::string_view key, std::size_t max_characters) {
  return problems_.text(get(key), key, max_characters);
}

std::optional<double> JsonFields::number(std::string_view key, double min, double max) {
  return problems_.number(get(key), key, min, max);
}

std::optional<std::int64_t> JsonFields::integer(std::string_view key, std::int64_t min, std::int64_t max) {
  return problems_.integer(get(key), key, min, max);
}

std::optional<bool> JsonFields::boolean(std::string_view key) { return problems_.boolean(get(key), key); }
std::optional<Point> JsonFields::point(std::string_view key) { return problems_.point(get(key), key); }
Json JsonFields::array(std::string_view key, std::size_t max_items) {
  return problems_.array(get(key), key, max_items);
}

std::vector<std::string> JsonFields::texts(std::string_view key, std::size_t max_items, std::size_t max_characters) {
  std::vector<std::string> items;
  for (const Json& item : array(key, max_items)) {
    auto content = problems_.text(item, key, max_characters);
    if (content && !content->empty()) items.push_back(std::move(*content));
  }
  return items;
}

}  // namespace world_npc
