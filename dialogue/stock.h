#pragma once

#include <cstdint>
#include <string>

#include "town/briefs.h"

namespace world_npc::dialogue {

// What an NPC says when no model answers (docs/talk.md). Never empty, and never holds the resident's words.
// `said_before` counts those that it has said to this resident, so that the lines take turns.
[[nodiscard]] std::string stock_reply(const ChatBrief& brief, bool have_met, std::uint64_t seed,
                                      std::uint32_t said_before = 0);

}  // namespace world_npc::dialogue
