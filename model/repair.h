#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"
#include "model/thoughts.h"

// Local repairs of what a model wrote. Pure.
namespace world_npc::model {

// A server may split a character between two events, each then being invalid JSON. `shelter` swaps stray bytes and
// lone surrogate escapes in JSON source for private-use characters, which survive parsing. Once the pieces are
// joined, `unshelter` puts the halves together, and turns what is still broken into U+FFFD.
[[nodiscard]] std::string shelter(std::string_view json);
[[nodiscard]] std::string unshelter(std::string_view text);

enum class JsonFault { absent, cut };

// The longest whole JSON object, or array of objects, within prose or fences. Never completes one that was cut.
[[nodiscard]] Result<Json, JsonFault> find_json(std::string_view text);

}  // namespace world_npc::model
