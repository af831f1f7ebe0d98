#pragma once

#include <cstdint>
#include <string>

#include "town/briefs.h"

namespace world_npc::dialogue {

// What an NPC says when no model answers: one of its own lines that fits, or else one of the world's, or else a
// built-in one. Never empty, and never holds the resident's words. Seeds that follow each other give different lines.
[[nodiscard]] std::string stock_reply(const ChatBrief& brief, bool have_met, std::uint64_t seed);

}  // namespace world_npc::dialogue
