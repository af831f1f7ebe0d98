#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace world_npc::model {

struct VisibleText {
  std::string text;               // Trimmed.
  bool unclosed_thought = false;  // The text ended inside a thought.
  bool unopened_thought = false;  // A thought had only its closing tag.
  bool closed_thought = false;
  bool doubtful = false;          // It holds a tag such as [thinking], which was never closed and so has stayed.
  bool begins_with_json = false;  // In a fence or not.
  std::size_t tail_bytes = 0;     // A template's token that ended the text, and all that follows it.
};

// Takes out thoughts and the wrappers around an answer, and ends the text at a chat template's token
// (model/marker.h). If the text begins with JSON, the strings in that are left as they are.
// While `more_to_come`, holds back an ending that may be half of a marker. Pure.
[[nodiscard]] VisibleText without_thoughts(std::string_view content, bool more_to_come);

}  // namespace world_npc::model
