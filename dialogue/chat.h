#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "dialogue/knowledge.h"
#include "dialogue/reply.h"
#include "model/request.h"
#include "town/briefs.h"
#include "town/turn.h"

namespace world_npc::dialogue {

// What one reply's prompt is made from.
struct ChatPrompt {
  ChatBrief brief;
  Session session;
  std::string message;
  std::string facts;  // What the game says of this resident.
  WorldTime sent_at = 0;
  Knowledge knowledge;
  bool is_direction = false;  // The message is the game's, and the NPC speaks first.
  bool has_listener = true;   // Otherwise it speaks to whoever is there.
  std::string refusal;        // Why the act of its first answer could not be done.
};

// For a `say` of the rules' length, and the keys before it.
[[nodiscard]] inline int chat_output_tokens(const ReplyRules& rules) {
  return (rules.acts.offers.empty() ? 50 : 100) + std::max(200, static_cast<int>(rules.max_characters * 2 / 5));
}

// One system message, then turns that alternate from the user's and end with the message. The sum of their
// estimate_tokens is within the limit unless the NPC's character, its acts, what it is doing and the message alone pass
// it: those are never cut.
[[nodiscard]] std::vector<model::Message> chat_messages(const ChatPrompt& prompt, int prompt_token_limit);

// What the reply to those messages is read by.
[[nodiscard]] ReplyRules chat_rules(const ChatPrompt& prompt, std::size_t max_characters);

}  // namespace world_npc::dialogue
