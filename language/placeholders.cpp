#include "language/placeholders.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"

namespace world_npc::language {

std::string fill(std::string_view line, std::initializer_list<std::pair<std::string_view, std::string_view>> values) {
  std::string filled;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const std::size_t close = line[at] == '{' ? line.find('}', at) : std::string_view::npos;
    const auto* value = std::ranges::find_if(values, [&](const auto& named) {
      return close != std::string_view::npos && named.first == line.substr(at + 1, close - at - 1);
    });
    if (value == values.end()) {
      filled += line[at];
    } else {
      filled += value->second;
      at = close;
    }
  }
  return filled;
}

std::string read_line(const Json& value, std::span<const std::string_view> allowed, JsonProblems& problems,
                      std::size_t max_characters) {
  std::string text = one_line(problems.text(value, "line", max_characters).value_or(""));
  if (text.empty() && value.is_string() && trim(value.text()).empty()) {
    problems.error(value, "missing", "a line is blank", "write something, or remove it");
  }
  for (std::size_t open = text.find('{'); open != std::string::npos; open = text.find('{', open + 1)) {
    const std::string name = text.substr(open + 1, text.find('}', open) - open - 1);
    if (std::ranges::find(allowed, name) != allowed.end()) continue;
    const std::string hint =
        allowed.empty() ? "remove it" : fmt::format("use one of {{{}}}", fmt::join(allowed, "}, {"));
    problems.error(value, "unknown_value", fmt::format("a line here cannot use {}", in_quotes("{" + name + "}")),
                   did_you_mean(name, allowed, hint));
  }
  return text;
}

}  // namespace world_npc::language
