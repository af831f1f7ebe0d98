#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/string_map.h"
#include "language/language.h"

namespace world_npc::language {

// Finds keywords and names in a text, as whole words in any of their forms. The cost does not grow with their number.
class Phrases {
 public:
  explicit Phrases(Language language = {}) : language_(std::move(language)) {}

  void add(std::string_view phrase, std::uint32_t id);
  // The ids of the first `most` phrases in the text, in order and without repeats.
  [[nodiscard]] std::vector<std::uint32_t> find_in(std::string_view text, std::size_t most) const;

 private:
  Language language_;
  // Each phrase is here by its stems and by its plain spelling, and so is each beginning of one, with no id.
  StringMap<std::vector<std::uint32_t>> ids_;
};

}  // namespace world_npc::language
