#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "dialogue/reply.h"
#include "model/request.h"
#include "town/briefs.h"
#include "town/turn.h"

namespace world_npc::dialogue {

// For a `say` of this length, and the keys before it.
[[nodiscard]] constexpr int chat_output_tokens(std::size_t max_characters) {
  return 50 + std::max(200, static_cast<int>(max_characters * 2 / 5));
}

// One system message, then turns that alternate from the user's and end with `message`. `facts` is what the game says
// of this resident. The sum of their estimate_tokens is within the limit unless the NPC's character, what it is doing
// and the message alone pass it: those are never cut.
[[nodiscard]] std::vector<model::Message> chat_messages(const ChatBrief& brief, const Session& session,
                                                        std::string_view message, std::string_view facts, WorldTime now,
                                                        int prompt_token_limit);

// What the reply to those messages is read by.
[[nodiscard]] ReplyRules chat_rules(const ChatBrief& brief, const Session& session, std::string_view message,
                                    std::size_t max_characters);

}  // namespace world_npc::dialogue
