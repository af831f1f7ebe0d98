#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace world_npc::memory {

// The words of a text that are worth searching by, folded, in order and with repeats. Each is only letters and digits.
// Chinese, Japanese and Korean give each character and each pair of neighbours.
[[nodiscard]] std::vector<std::string> search_terms(std::string_view text);

}  // namespace world_npc::memory
