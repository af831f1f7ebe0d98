#pragma once

#include <string>

#include "base/token_allowance.h"
#include "dialogue/chat.h"

// The parts of a chat prompt that tell an NPC of its town, its day and its standing with the resident.
// Private to dialogue/.
namespace world_npc::dialogue {

// "earlier today", or "3 days ago".
[[nodiscard]] std::string age(WorldTime at, CalendarTime said, const ChatPrompt& prompt);

// Each takes its share of the allowance.
[[nodiscard]] std::string town_lines(const ChatPrompt& prompt, TokenAllowance& allowance);
[[nodiscard]] std::string day_lines(const ChatBrief& brief, TokenAllowance& allowance);
[[nodiscard]] std::string regard_lines(const ChatPrompt& prompt, TokenAllowance& allowance);

}  // namespace world_npc::dialogue
