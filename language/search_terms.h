#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "language/language.h"
#include "language/words.h"

// What a text is found by, and what a query looks for. They differ where a script has no spaces.
namespace world_npc::language {

// Sorted, without repeats.
[[nodiscard]] std::vector<std::string> index_terms(std::string_view text, const Language& language);

// Those of one word that is not Han, and those for the words that are written as names.
[[nodiscard]] std::vector<std::string> terms_of(const Word& word, const Language& language);
[[nodiscard]] std::vector<std::string> name_terms(std::string_view text);

// One thing to look for.
struct QueryTerm {
  std::vector<std::string> forms;  // A text has it if any of these is among its index_terms.
  bool is_common = false;          // See is_common_word.
};

// In order, without repeats. A common word is also looked for as a name: "will" finds "my brother Will".
[[nodiscard]] std::vector<QueryTerm> query_terms(std::string_view query, const Language& language);

// The share of the telling words of `text` that `other` has too; 1 if it has none.
[[nodiscard]] double share_within(std::string_view text, std::string_view other, const Language& language);

}  // namespace world_npc::language
