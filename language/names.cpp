#include "language/names.h"

#include <algorithm>
#include <array>

#include "base/text.h"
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

}  // namespace world_npc::language
