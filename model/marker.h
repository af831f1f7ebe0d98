#pragma once

#include <cstddef>
#include <string_view>

namespace world_npc::model {

// A tag that a model or its chat template writes around speech. It is told by its brackets and by the words in its
// name, since each new model spells its own.
struct Marker {
  enum class Kind {
    none,              // Ordinary text, such as <sigh> or [OK].
    unfinished,        // The text ends where a marker may have begun.
    opens_thought,     // <think>, <|START_THINKING|>, <|channel>
    may_open_thought,  // [thinking], which is a stage direction unless it is closed.
    closes_thought,
    channel,     // <|channel|>, after which a name tells thought from answer.
    wrapper,     // <answer>, </answer>, <|begin_of_solution|>
    opens_turn,  // <|im_start|>, <start_of_turn>, <s>
    ends_text,   // Any other token of a template.
  };

  Kind kind = Kind::none;
  std::size_t length = 0;  // In bytes.
  std::string_view topic;  // The same for the two ends of a thought.
};

// The marker with which `text` starts.
[[nodiscard]] Marker read_marker(std::string_view text);

}  // namespace world_npc::model
