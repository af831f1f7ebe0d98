#pragma once

#include <memory>

#include "dialogue/chat.h"

namespace world_npc::runtime {

// The request that asks a model for an NPC's line. The model's thread reads the prompt.
[[nodiscard]] inline model::Request chat_request(const std::shared_ptr<const dialogue::ChatPrompt>& prompt,
                                                 const dialogue::ReplyRules& rules) {
  const auto check = [rules](const model::Completion& reply) {
    return model::fault_of(dialogue::read_reply(reply.text, rules, reply.cut || reply.incomplete));
  };
  return {.purpose = model::Purpose::dialogue,
          .build_messages = [prompt](int limit) { return dialogue::chat_messages(*prompt, limit); },
          .schema = dialogue::reply_schema(rules, true),
          .plain_schema = dialogue::reply_schema(rules, false),
          .allows_text = true,
          .max_output_tokens = dialogue::chat_output_tokens(rules),
          .temperature = 0.4,
          .check = check};
}

}  // namespace world_npc::runtime
