#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/string_map.h"
#include "language/language.h"

namespace world_npc::language {

using TermHash = std::uint32_t;

[[nodiscard]] TermHash hash_of_term(std::string_view term);

// Gives the hashes of the index_terms of many texts. Stemming is most of that work, so each distinct word is read once.
// It holds those words, so keep one no longer than the texts.
class TermHasher {
 public:
  explicit TermHasher(Language language) : language_(std::move(language)) {}

  // In no order, and perhaps with repeats. Valid until the next call.
  [[nodiscard]] const std::vector<TermHash>& hashes_of(std::string_view text);

 private:
  // Of what stands between two spaces.
  struct Token {
    std::uint32_t begin = 0;  // In known_.
    std::uint32_t end = 0;
    bool has_han = false;
  };

  const Token& read(std::string_view token);

  Language language_;
  StringMap<Token> tokens_;
  std::vector<TermHash> known_;
  std::vector<TermHash> found_;
};

}  // namespace world_npc::language
