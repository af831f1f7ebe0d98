#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"
#include "model/thoughts.h"

// Local repairs of what a model wrote. Pure.
namespace world_npc::model {

// JSON source with U+FFFD in place of stray bytes and lone surrogate escapes, which the parser refuses.
[[nodiscard]] std::string repair_characters(std::string_view json);
// A server may split a character between two events. This moves its first part out of one event's JSON source into
// `first_part`, and from there into the event that has the rest.
[[nodiscard]] std::string join_split_character(std::string json, std::string& first_part);

enum class JsonFault { absent, cut };

// The longest whole JSON object, or array of objects, within prose or fences. Never completes one that was cut.
[[nodiscard]] Result<Json, JsonFault> find_json(std::string_view text);

}  // namespace world_npc::model
