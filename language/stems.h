#pragma once

#include <string>
#include <vector>

#include "language/words.h"

namespace world_npc::language {

// The spellings by which a word is compared, its stem first and its plain spelling last. Two words are the same word
// if they share one. Where the language has no stemmer for a word's script, that script's commonest language serves.
[[nodiscard]] std::vector<std::string> forms_of(const Word& word, const Language& language);

}  // namespace world_npc::language
