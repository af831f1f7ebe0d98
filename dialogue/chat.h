#pragma once

#include <string_view>
#include <vector>

#include "model/request.h"
#include "town/briefs.h"
#include "town/turn.h"

namespace world_npc::dialogue {

inline constexpr int kChatOutputTokens = 200;

// One system message, then turns that alternate from the user's and end with `message`. `facts` is what the game says
// of this resident. The sum of their estimate_tokens is within the limit unless the NPC's character, what it is doing
// and the message alone pass it: those are never cut.
[[nodiscard]] std::vector<model::Message> chat_messages(const ChatBrief& brief, const Session& session,
                                                        std::string_view message, std::string_view facts, WorldTime now,
                                                        int prompt_token_limit);

}  // namespace world_npc::dialogue
