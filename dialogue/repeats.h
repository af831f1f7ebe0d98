#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "town/turn.h"

// Telling a model that is stuck from a person who fairly says the same again.
namespace world_npc::dialogue {

// Equal for two texts of the same words, however they are spaced and punctuated.
[[nodiscard]] std::string wording_key(std::string_view text);

// The replies that would show the model to be stuck, if it gave one to this message: a long one a second time, a short
// one a third time running, or the second of two that take turns. None for a resident who asks the same thing again.
[[nodiscard]] std::vector<std::string> stale_replies(const Session& session, std::string_view message);

}  // namespace world_npc::dialogue
