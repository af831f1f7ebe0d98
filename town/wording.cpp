#include "town/wording.h"
#include "language/placeholders.h"
#include "language/words.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace world_npc {
namespace {

constexpr std::size_t kMaxNoticeCharacters = 300;

}  // namespace

std::string_view weekday_name(const Language& language, Date date) {
  constexpr std::array kEnglish{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
  constexpr std::array kChinese{"星期一", "星期二", "星期三", "星期四", "星期五", "星期六", "星期日"};
  return Wording{language}(kEnglish[weekday(date)], kChinese[weekday(date)]);
}

std::string language_request(const Town& town, const Language& wanted) {
  if (town.language.code() == "zh" && wanted.code() == "zh")
    return wanted.script() == "Hant" ? "请用繁体中文。\n" : "请用中文。\n";
  // Small models follow a language's name far better than its tag. Even English is named, or they take the setting's.
  return fmt::format("Write in {}, but keep names as they are given.\n", wanted.english_name());
}

std::string describe(const Npc& npc) {
  std::string text = one_line(npc.name);
  if (!npc.role.empty()) text += " (" + one_line(npc.role) + ")";
  return npc.personality.empty() ? text + "." : text + ". " + one_line(npc.personality.view());
}

std::string_view feeling(const Language& language, int liking, bool of_another) {
  struct Degree {
    int from;
    std::string_view to_it, of_it, chinese;
  };
  constexpr Degree kDegrees[] = {{50, "are very fond of", "is very fond of", "很喜欢"},
                                 {10, "like", "likes", "喜欢"},
                                 {-9, "", "", ""},
                                 {-49, "dislike", "dislikes", "不喜欢"},
                                 {INT32_MIN, "cannot stand", "cannot stand", "很讨厌"}};
  const Degree& degree = *std::ranges::find_if(kDegrees, [&](const Degree& each) { return liking >= each.from; });
  return Wording{language}(of_another ? degree.of_it : degree.to_it, degree.chinese);
}

std::string describe(const Town& town, const Relation& relation, const Npc* owner) {
  const Wording say{town.language};
  const std::string& other = town.npc(relation.to).name;
  const std::string_view subject = owner != nullptr ? owner->name : say("You", "你");
  const std::string whose =
      owner != nullptr ? owner->name + std::string(say("'s", "的")) : std::string(say("your", "你的"));
  std::string text;
  if (!relation.kind.empty())
    text = fmt::format(fmt::runtime(say("{} is {} {}. ", "{}是{}{}。")), other, whose, relation.kind);
  if (const std::string_view felt = feeling(town.language, relation.liking, owner != nullptr); !felt.empty())
    text += fmt::format(fmt::runtime(say("{} {} {}. ", "{}{}{}。")), subject, felt, other);
  if (text.empty()) text = other + ": ";
  return one_line(text + relation.text);
}

std::string known_lore(const Town& town, const std::vector<const Lore*>& lore, TokenAllowance& allowance) {
  constexpr std::size_t kMostShown = 3;
  std::vector<std::string_view> texts;
  for (const Lore* each : lore | std::views::take(kMostShown)) texts.emplace_back(each->text);
  return allowance.offer_list(Wording{town.language}("Known to be true:", "已知的事实："), texts, allowance.left() / 4);
}

std::string news_text(std::string_view text, const language::Strings& strings, std::string_view player) {
  if (!player.empty()) return language::fill(text, {{"player", player}});
  const std::string_view someone = strings[language::Text::player_in_news].view();
  const std::string filled = language::fill(text, {{"player", someone}});
  return text.starts_with("{player}") ? language::capitalized(filled) : filled;
}

std::string season_line(const Town& town, Year::Day day) {
  if (day.season == nullptr) return {};
  return fmt::format(fmt::runtime(Wording{town.language}("It is day {1} of {0}.\n", "今天是{0}的第 {1} 天。\n")),
                     day.season->name, day.number);
}

std::string describe(const Town& town, const Occasion& occasion) {
  return fmt::format("{} {}, {}: {}", weekday_name(town.language, occasion.start.date()),
                     format_stretch({occasion.start.minute(), occasion.end.minute()}),
                     town.location(occasion.location).name, news_text(occasion.text, town.strings));
}

std::string setting_and_tone(const Town& town, TokenAllowance& allowance) {
  const Wording say{town.language};
  const int share = allowance.left() / 2;
  const std::string tone = allowance.offer_line(say("Tone: ", "语气："), one_line(town.tone), share / 2);
  return allowance.offer_line(say("Setting: ", "背景："), one_line(town.setting), share - estimate_tokens(tone)) + tone;
}

std::string news(const Town& town, const std::vector<std::string>& notices, TokenAllowance& allowance) {
  std::vector<std::string_view> texts;
  texts.reserve(notices.size());
  for (const std::string& notice : notices) texts.push_back(first_characters(notice, kMaxNoticeCharacters));
  return allowance.offer_list(Wording{town.language}("News in town:", "镇上的消息："), texts, allowance.left() / 3);
}

std::string as_quotation(std::string_view text) {
  constexpr std::u32string_view kQuotationMarks = U"\"“”„‟＂″〝〞";
  const std::string line = one_line(text);
  std::string within = "\"";
  for (std::size_t position = 0; position < line.size();) {
    const char32_t c = next_character(line, position);
    append_character(within, kQuotationMarks.find(c) == std::u32string_view::npos ? c : U'\'');
  }
  return within + "\"";
}

std::string offer_quotation(TokenAllowance& allowance, std::string_view heading, std::string_view text, int most) {
  const std::string line = one_line(text);
  const int room = std::min(most, allowance.left()) - estimate_tokens(heading) - estimate_tokens("\"\"\n");
  const std::string_view kept = first_tokens(line, room);
  return kept.empty() ? "" : allowance.require(fmt::format("{}{}\n", heading, as_quotation(kept)));
}

}  // namespace world_npc
