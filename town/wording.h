#pragma once

#include <string>
#include <string_view>

#include "base/token_allowance.h"
#include "town/briefs.h"

// The words that every kind of prompt shares.
namespace world_npc {

// Chooses between the two languages that prompts are written in. A town in any other gets the English ones.
class Wording {
 public:
  explicit Wording(const Language& language) : is_chinese_(language.code() == "zh") {}

  [[nodiscard]] std::string_view operator()(std::string_view english, std::string_view chinese) const {
    return is_chinese_ ? chinese : english;
  }

 private:
  bool is_chinese_;
};

[[nodiscard]] std::string_view weekday_name(const Language& language, Date date);

// A line that asks for this language; empty if all is in English.
[[nodiscard]] std::string language_request(const Town& town, const Language& wanted);

// "Ada (Miller). Dry and kind."
[[nodiscard]] std::string describe(const Npc& npc);

// "Tiago is your nephew, and you are fond of them. Worries about him." With `owner`, of that NPC and not to it.
[[nodiscard]] std::string describe(const Town& town, const Relation& relation, const Npc* owner = nullptr);
// How a liking feels, to follow "you": "are fond of". Empty for an indifferent one.
[[nodiscard]] std::string_view feeling(const Language& language, int liking, bool of_another = false);
// A list of the lore, which takes at most a quarter of what is left.
[[nodiscard]] std::string known_lore(const Town& town, const std::vector<const Lore*>& lore, TokenAllowance& allowance);

// A happening's sentence, with `player` for the resident that it is about. By default, that names no one.
[[nodiscard]] std::string news_text(std::string_view text, const language::Strings& strings,
                                    std::string_view player = {});
// "It is day 3 of Spring." on a line, or nothing in a town with no seasons.
[[nodiscard]] std::string season_line(const Town& town, Year::Day day);
// "Friday 17:00-19:00, Hobbs Cafe: ..."
[[nodiscard]] std::string describe(const Town& town, const Occasion& occasion);

// Lines for the author's setting and tone, which take at most half of what is left.
[[nodiscard]] std::string setting_and_tone(const Town& town, TokenAllowance& allowance);

// A list of the notices, which takes at most a third of what is left.
[[nodiscard]] std::string news(const Town& town, const std::vector<std::string>& notices, TokenAllowance& allowance);

// A resident's words, or words made from them, on one line within quotation marks that they cannot close.
[[nodiscard]] std::string as_quotation(std::string_view text);
// Like TokenAllowance::offer_line, with the text as a quotation.
[[nodiscard]] std::string offer_quotation(TokenAllowance& allowance, std::string_view heading, std::string_view text,
                                          int most);

}  // namespace world_npc
