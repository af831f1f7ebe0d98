#pragma once

#include <string_view>

namespace world_npc::language {

// Whether a folded word of English or Chinese mostly just holds a sentence together. It may still be someone's name.
[[nodiscard]] bool is_common_word(std::string_view word);

}  // namespace world_npc::language
