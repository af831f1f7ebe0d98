#pragma once

#include <set>
#include <string>
#include <string_view>

namespace world_npc::cards {

struct Names {
  std::string_view character;
  std::string_view user;
};

// Resolves {{char}}, {{user}} and their older forms, in any letter case. A {{random}} or {{pick}} gives its first
// choice. Any other macro is dropped, and named in `left_out`. A name is never itself read for macros.
[[nodiscard]] std::string resolve_macros(std::string_view text, const Names& names, std::set<std::string>& left_out);

}  // namespace world_npc::cards
