#pragma once

#include <string_view>

#include "base/json.h"

namespace world_npc::tiled {

// Reads a map or a tileset in Tiled's XML or JSON format, and gives it in the JSON one, so that one reader serves both.
[[nodiscard]] Result<Json, Diagnostic> parse_document(std::string_view text);

}  // namespace world_npc::tiled
