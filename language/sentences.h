#pragma once

#include <string_view>

#include "language/language.h"

// Where sentences end, in any script.
namespace world_npc::language {

// Whether its last mark, before any closing quotes and brackets, is one that ends a sentence. Dots that trail off are
// not.
[[nodiscard]] bool ends_sentence(std::string_view text);
[[nodiscard]] bool is_question(std::string_view text);

// The text up to the end of its last whole sentence, which the full stop of "Dr." is not. Empty if it has none.
[[nodiscard]] std::string_view whole_sentences(std::string_view text, const Language& language);

// All of the text, if no sentence ends in it.
[[nodiscard]] std::string_view first_sentence(std::string_view text, const Language& language);

// At most `limit` characters, ending with a whole word and without the comma after it.
[[nodiscard]] std::string_view first_words(std::string_view text, std::size_t limit);

}  // namespace world_npc::language
