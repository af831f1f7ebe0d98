#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "base/diagnostic.h"

namespace world_npc::wire {

// The last key before a fault in JSON text, as written. Empty if there is none.
[[nodiscard]] inline std::string_view key_before(std::string_view text, const Diagnostic& fault) {
  std::size_t end = 0;
  for (int line = 1; line < fault.line; ++line) end = text.find('\n', end) + 1;
  text = text.substr(0, end + static_cast<std::size_t>(std::max(fault.column, 0)));
  std::string_view key;
  std::string_view last_text;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == ':') key = last_text;
    if (text[at] != '"') continue;
    const std::size_t start = ++at;
    while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
    last_text = text.substr(start, at - start);
  }
  return key;
}

// Names the field too: NaN, Infinity and 1e999 are not JSON, so they never reach the check of the field that has them.
[[nodiscard]] inline std::string describe_syntax_fault(std::string_view body, const Diagnostic& fault) {
  const std::string_view key = key_before(body, fault);
  return fmt::format("at line {}, column {} of the body{}: {}", fault.line, fault.column,
                     key.empty() ? "" : ", after " + in_quotes(key), fault.message);
}

}  // namespace world_npc::wire
