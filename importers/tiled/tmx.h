#pragma once

#include <string>
#include <string_view>

#include "base/json.h"

namespace world_npc::tiled {

// Reads any of Tiled's files in its XML or JSON format, and gives it in the JSON one, so that one reader serves both.
[[nodiscard]] Result<Json, Diagnostic> parse_document(std::string_view text);

// Where a layer, object or tileset of such a document stands in its file.
[[nodiscard]] int line_of(const Json& element);
// An error there. The caller adds the file.
[[nodiscard]] Diagnostic error_at(const Json& element, std::string message, std::string hint);

}  // namespace world_npc::tiled
