#pragma once

#include <atomic>

#include "runtime/jobs/chat_jobs.h"

// Private to ChatJobs.
namespace world_npc::runtime {

struct ChatJobs::Chat {
  ChatMessage message;
  Receipts::Key receipt;
  Respond respond;  // Answers the caller.
  Respond finish;   // Answers the caller, and any who repeated the request.
  std::atomic<bool> cancelled = false;
  bool awaits_its_turn = false;  // It has passed the gate.
  bool is_private = false;
  bool is_flagged = false;      // By moderation, or else it could not be judged.
  std::int64_t came_at_ms = 0;  // On the steady clock, as is the next.
  std::optional<std::int64_t> asked_at_ms;
  std::vector<std::string> unjudged_topic_ids;
  dialogue::ChatPrompt prompt;
  std::string shown;  // What has been streamed of the reply.
};

}  // namespace world_npc::runtime
