#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/result.h"

namespace world_npc::cards {

[[nodiscard]] bool is_png(std::string_view bytes);

// A PNG's tEXt chunks, by their keywords in lower case. Nothing in the file is unpacked, the picture included.
[[nodiscard]] Result<std::map<std::string, std::string>> png_texts(std::string_view bytes);

}  // namespace world_npc::cards
