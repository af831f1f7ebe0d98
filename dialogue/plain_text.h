#pragma once

#include <string>
#include <string_view>

#include "base/json.h"

// A reply in plain text. Only what cannot be speech is taken out of it: a word that may be speech is kept.
namespace world_npc::dialogue {

// What an NPC says, and how. Only `say` is spoken.
struct Utterance {
  std::string say;
  std::string emotion;  // Either may be empty.
  std::string gesture;
  int warmth = 0;
  Json act;  // As the model wrote it, if it did.
};

struct Names {
  std::string speaker;
  std::string listener;  // May be empty.
};

// On one line, without the speaker's own label, the lines from another speaker's label on, or quotes around the whole.
// A clear stage direction goes to `gesture`. While `more_to_come`, it ends before anything that more could change.
[[nodiscard]] Utterance read_plain_text(std::string_view text, const Names& names, bool more_to_come);

// With one round left of each phrase that goes on and on.
[[nodiscard]] std::string without_loops(std::string_view text);

}  // namespace world_npc::dialogue
