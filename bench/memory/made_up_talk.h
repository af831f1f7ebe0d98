#pragma once

#include <array>
#include <cmath>
#include <string>

#include "base/random.h"

namespace world_npc::memory {

inline constexpr std::string_view kMadeUpSummary =
    "The traveller comes from the northern hills, where their sister keeps bees and their father mends boats. They "
    "arrived in spring, rent a room above the bakery, and carry letters for the harbour master. They dislike fish, "
    "fear deep water, and are saving for a horse. We have talked about the weather, the price of rope, the festival "
    "and the broken bridge. They promised to bring honey, and I promised to ask the smith about work.";

// Of 8 to 22 words, whose frequencies follow Zipf's law: the commonest are English function words, and the rest of
// 10,000 are made of syllables. One in three is a question.
inline std::string made_up_sentence(Random& random) {
  static constexpr std::array kCommonest{
      "the",  "I",    "you", "and",   "to",  "a",   "it",    "that", "of",   "is", "in",   "for", "my",   "so",
      "what", "have", "was", "with",  "me",  "on",  "your",  "do",   "but",  "be", "we",   "are", "this", "they",
      "how",  "can",  "at",  "about", "not", "all", "there", "from", "when", "if", "will", "some"};
  static constexpr std::array kSyllables{"ba", "ko", "ri", "tun", "vel", "mo", "sa", "dor", "ki", "lu", "zan", "pe"};
  static constexpr std::array kEndings{"", "", "", "s", "ed", "ing"};
  std::string text = "Well,";
  for (int left = random.between(7, 21); left > 0; --left) {
    auto rank = static_cast<std::size_t>(std::pow(10'000, random.unit())) - 1;
    text += ' ';
    if (rank < kCommonest.size()) {
      text += kCommonest[rank];
      continue;
    }
    for (; rank > 0; rank /= kSyllables.size()) text += kSyllables[rank % kSyllables.size()];
    text += kEndings[random.below(kEndings.size())];
  }
  return text + (random.below(3) == 0 ? "?" : ".");
}

}  // namespace world_npc::memory
