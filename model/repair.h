#pragma once

#include <string>
#include <string_view>

#include "base/json.h"
#include "base/result.h"

// Local repairs of what a model wrote. Pure.
namespace world_npc::model {

// A server may split a character between two events, each then being invalid JSON. `shelter` swaps stray bytes and
// lone surrogate escapes in JSON source for private-use characters, which survive parsing. Once the pieces are
// joined, `unshelter` puts the halves together, and turns what is still broken into U+FFFD.
[[nodiscard]] std::string shelter(std::string_view json);
[[nodiscard]] std::string unshelter(std::string_view text);

struct Speech {
  std::string text;               // Trimmed.
  bool unclosed_thought = false;  // The text ended inside a thought.
  bool unopened_thought = false;  // A thought had only its closing tag.
  bool closed_thought = false;
};

// Takes out <think> blocks. While `more_to_come`, holds back an ending that may be half of a tag or a character.
[[nodiscard]] Speech without_thoughts(std::string_view content, bool more_to_come);

enum class JsonFault { absent, cut };

// The longest whole JSON object, or array of objects, within prose or fences. Never completes one that was cut.
[[nodiscard]] Result<Json, JsonFault> find_json(std::string_view text);

}  // namespace world_npc::model
