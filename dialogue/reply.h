#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "dialogue/acts.h"
#include "dialogue/plain_text.h"
#include "language/language.h"

// What a model says for an NPC: {"act", "warmth", "emotion", "gesture", "say"}, or else plain text.
namespace world_npc::dialogue {

struct ReplyRules {
  Names names;
  Language language;
  std::size_t max_characters = 500;
  std::vector<std::string> emotions;
  std::string instructions;        // The system message's opening and rules, which a reply must not recite.
  std::vector<std::string> stale;  // What it must not say again.
  ActMenu acts;
};

// Lengths steer a small model, but some hosted services refuse a `bounded` schema.
[[nodiscard]] std::string reply_schema(const ReplyRules& rules, bool bounded);

// A `say` is kept as it is. One that was `cut`, or is too long, ends at its last whole sentence.
// The error is a sentence for the model.
[[nodiscard]] Result<Utterance> read_reply(std::string_view text, const ReplyRules& rules, bool cut = false);

// Turns a growing reply into deltas of its `say`. Plain text comes a sentence at a time after the first.
class ReplyStream {
 public:
  explicit ReplyStream(ReplyRules rules) : rules_(std::move(rules)) {}

  // What to show next; often nothing. While a reply may yet prove stale or a recital, it is held back, so that it can
  // be asked for again. So is one with an act, or that may yet have one. If the text starts afresh and departs from
  // what was shown, no more comes.
  [[nodiscard]] std::string next(std::string_view so_far);
  // What is left to show of a line that is at least this.
  [[nodiscard]] std::string catch_up(std::string_view say);
  [[nodiscard]] const std::string& shown() const { return shown_; }

 private:
  ReplyRules rules_;
  std::string shown_;
};

}  // namespace world_npc::dialogue
