#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// What a model writes that is not speech: stage directions and speakers' labels. Private to this folder.
namespace world_npc::dialogue {

struct Aside {
  enum class Kind { none, undecided, direction, own_label, other_label };

  Kind kind = Kind::none;  // Undecided only while more text may come.
  std::size_t size = 0;    // In bytes.
};

// A stage direction at the start of `text`. Within a sentence only a known gesture is one, so that emphasis and
// remarks in brackets survive.
[[nodiscard]] Aside direction_at(std::string_view text, bool starts_sentence, bool more_to_come);

// Tells "Mira:" and "Player:" from "Listen:".
class Labels {
 public:
  Labels(std::string_view speaker, std::string_view listener);

  [[nodiscard]] Aside label_at(std::string_view text, bool more_to_come) const;

 private:
  std::vector<std::string> own_;  // Both hold name_keys.
  std::vector<std::string> other_;
};

}  // namespace world_npc::dialogue
