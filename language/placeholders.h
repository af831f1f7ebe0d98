#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "base/json_fields.h"

// Lines with {names} in them, as authors and the built-in strings write them.
namespace world_npc::language {

inline constexpr std::size_t kMaxLineCharacters = 500;

// Puts each value in place of its {name}. Other braces stay, and a value's own text is never read for names.
[[nodiscard]] std::string fill(std::string_view line,
                               std::initializer_list<std::pair<std::string_view, std::string_view>> values);

[[nodiscard]] inline bool mentions(std::string_view line, std::string_view name_in_braces) {
  return line.find(name_in_braces) != std::string_view::npos;
}

// The text on one line, after reporting each {name} in it that is not among `allowed`.
std::string read_line(const Json& value, std::span<const std::string_view> allowed, JsonProblems& problems,
                      std::size_t max_characters = kMaxLineCharacters);

}  // namespace world_npc::language
