#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "town/turn.h"

namespace world_npc::dialogue {

struct ReplyRules {
  std::string speaker;   // The NPC's name.
  std::string listener;  // May be empty.
  std::size_t max_characters = 500;
};

// Only what the NPC says aloud, on one line: no thought, stage direction, label, imagined answer, wrapping quotes or
// loop. A reply that was `cut`, or is too long, ends at its last whole sentence. Empty if nothing is left.
[[nodiscard]] std::string clean_reply(std::string_view text, const ReplyRules& rules, bool cut = false);

// The latest reply that a model wrote in this session, or nothing.
[[nodiscard]] std::string_view last_reply(const Session& session);

// Whether a reply has the same words as the one before it. A short one, such as "Yes.", may come twice.
[[nodiscard]] bool repeats(std::string_view reply, std::string_view last);

// Turns a growing reply into deltas that, joined, are a beginning of its clean_reply. The first sentence comes as it
// is written, and each later one when it is whole.
class StreamCleaner {
 public:
  // While the reply only repeats `last`, nothing is shown, so that it can still be asked for again.
  explicit StreamCleaner(ReplyRules rules, std::string_view last = {});

  // What to show next; often nothing. If the text starts afresh and departs from what was shown, no more comes.
  [[nodiscard]] std::string next(std::string_view so_far);
  [[nodiscard]] const std::string& shown() const { return shown_; }

 private:
  ReplyRules rules_;
  std::string last_key_;
  std::string shown_;
};

}  // namespace world_npc::dialogue
