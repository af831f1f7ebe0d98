#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

namespace world_npc::dialogue {

// Puts each value in place of its {name}. Other braces stay, and a value's own text is never read for names.
[[nodiscard]] inline std::string fill(std::string_view line,
                                      std::initializer_list<std::pair<std::string_view, std::string_view>> values) {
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

}  // namespace world_npc::dialogue
