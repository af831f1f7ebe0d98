#include "language/names.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "language/common_words.h"
#include "language/sentences.h"
#include "language/words.h"

namespace world_npc::language {
namespace {

// Only English and Spanish have a list, so a name in another language is left to its `shortName`.
constexpr auto kTitles = std::to_array<std::string_view>(
    {"the",       "old",      "young",   "little",  "big",     "mad",     "mr",      "mrs",     "ms",       "miss",
     "madam",     "master",   "sir",     "dame",    "lord",    "lady",    "king",    "queen",   "prince",   "princess",
     "duke",      "count",    "baron",   "chief",   "elder",   "mayor",   "judge",   "captain", "sergeant", "general",
     "major",     "officer",  "sheriff", "guard",   "town",    "village", "dr",      "doc",     "doctor",   "nurse",
     "professor", "father",   "mother",  "brother", "sister",  "aunt",    "uncle",   "granny",  "grandma",  "grandpa",
     "widow",     "reverend", "farmer",  "chef",    "el",      "la",      "don",     "doña",    "señor",    "señora",
     "tío",       "tía",      "padre",   "sor",     "capitán", "doctora", "alcalde", "abuelo",  "abuela"});

constexpr auto kDates = std::to_array<std::string_view>(
    {"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "january", "february", "march",
     "april", "may", "june", "july", "august", "september", "october", "november", "december"});

}  // namespace

std::string_view given_name(std::string_view name, const Language& language) {
  const std::size_t space = name.find(' ');
  if (space == std::string_view::npos || (language.code() != "en" && language.code() != "es")) return name;
  const std::string_view first = name.substr(0, space);
  const std::string_view rest = name.substr(space + 1);
  const bool is_a_given_name = is_only_words(first) && count_characters(rest) > 1 &&
                               first_case(rest) == LetterCase::upper && std::ranges::count(kTitles, fold(first)) == 0;
  return is_a_given_name ? first : name;
}

std::vector<std::string> names_in(std::string_view text) {
  std::vector<std::string> names;
  bool begins_a_sentence = true;
  bool is_in_a_name = false;
  for (text = trim(text); !text.empty();) {
    const std::string_view written = text.substr(0, text.find_first_of(" \n"));
    text = trim(text.substr(written.size()));
    const std::string_view word = written.substr(0, std::min(written.find_first_of(".,!?;:'\")"), written.find("’")));
    const std::string folded = fold(word);
    const bool is_a_title = std::ranges::count(kTitles, folded) > 0;
    // One in capitals is shouted.
    const bool is_a_name = !begins_a_sentence && first_case(word) == LetterCase::upper && is_only_words(word) &&
                           first_case(word.substr(without_last_character(word).size())) == LetterCase::lower &&
                           !is_common_word(folded) && std::ranges::count(kDates, folded) == 0;
    if (is_a_name) (is_in_a_name ? names.back().append(" ") : names.emplace_back()).append(word);
    is_in_a_name = is_a_name && (word == written || is_a_title);
    begins_a_sentence = ends_sentence(written) && !is_a_title;
  }
  return names;
}

}  // namespace world_npc::language
