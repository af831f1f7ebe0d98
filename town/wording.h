#pragma once

#include <string>
#include <string_view>

#include "base/token_allowance.h"
#include "town/town.h"

// The words that every kind of prompt shares.
namespace world_npc {

// Chooses between the two languages that prompts are written in.
struct Wording {
  Language language = Language::english;

  [[nodiscard]] std::string_view operator()(std::string_view english, std::string_view chinese) const {
    return language == Language::chinese ? chinese : english;
  }
};

[[nodiscard]] std::string_view weekday_name(Language language, Date date);

// A line that asks for the town's language; empty for plain English.
[[nodiscard]] std::string language_request(const Town& town);

// "Ada (Miller). Dry and kind."
[[nodiscard]] std::string describe(const Npc& npc);

// Lines for the author's setting and tone, which take at most half of what is left.
[[nodiscard]] std::string setting_and_tone(const Town& town, TokenAllowance& allowance);

// A list of the notices, which takes at most a third of what is left.
[[nodiscard]] std::string news(const Town& town, const std::vector<std::string>& notices, TokenAllowance& allowance);

// Folded words a space apart, without marks or quotes, for matching a name as a model wrote it.
// Each CJK character counts as a word.
[[nodiscard]] std::string name_key(std::string_view name);

// Whether the words of one name_key stand together in another.
[[nodiscard]] bool has_words(std::string_view key, std::string_view words);

}  // namespace world_npc
