#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "language/language.h"

// Splitting and folding text. Safe from any thread.
namespace world_npc::language {

// How a word is written, as far as it changes the way that words are compared.
enum class Writing {
  spaced,
  hangul,
  han,
  hiragana,
  unspaced,  // Katakana, Thai, Lao, Khmer and Burmese.
};

struct Word {
  std::string text;  // Folded. Only letters, digits and their marks.
  Writing writing = Writing::spaced;
};

// Folds case and width, and keeps accents: they tell Hùng from Hưng, and パン from ハン.
[[nodiscard]] std::string fold(std::string_view text);

// By spaces and punctuation, and by dictionary in a script that has no spaces. Han and kana are never in one word.
[[nodiscard]] std::vector<Word> words(std::string_view text, const Language& language = {});
// The same, with each Han character on its own, since where a dictionary splits them depends on their neighbours.
[[nodiscard]] std::vector<Word> small_words(std::string_view text, const Language& language = {});

// The small words a space apart, for comparing names and lines. Apostrophes split nothing.
[[nodiscard]] std::string name_key(std::string_view name);
// Whether the words of one name_key stand together in another.
[[nodiscard]] bool has_words(std::string_view key, std::string_view words);
// An id for a name: "Simão's Shop" gives "simaos_shop". Empty if the name has no word.
[[nodiscard]] std::string slug(std::string_view name);

// Folded text without the accents that people leave out when they type. A letter of the language's own alphabet stays
// as it is, such as the ñ of Spanish.
[[nodiscard]] std::string without_accents(std::string_view folded, const Language& language);

// "La Taverne" gives "Taverne" in French.
[[nodiscard]] std::string_view without_article(std::string_view name, const Language& language);

// Whether it has nothing but letters, their marks, spaces and the commas of Chinese.
[[nodiscard]] bool is_only_words(std::string_view text);
[[nodiscard]] bool begins_with_number(std::string_view text);  // Or with a currency's sign.

enum class LetterCase { lower, upper, none };
// Of the first character. A digit, a mark and a letter of a script without case have none.
[[nodiscard]] LetterCase first_case(std::string_view text);
[[nodiscard]] std::string capitalized(std::string_view text);

}  // namespace world_npc::language
