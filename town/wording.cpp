#include "town/wording.h"

#include <fmt/format.h>

namespace world_npc {
namespace {

constexpr std::size_t kMaxNoticeCharacters = 300;

// Small models follow a language's name far better than its tag.
std::string language_name(std::string_view tag) {
  constexpr std::pair<std::string_view, std::string_view> kNames[] = {
      {"ar", "Arabic"},     {"cs", "Czech"},   {"da", "Danish"},     {"de", "German"},    {"el", "Greek"},
      {"es", "Spanish"},    {"fi", "Finnish"}, {"fr", "French"},     {"he", "Hebrew"},    {"hi", "Hindi"},
      {"id", "Indonesian"}, {"it", "Italian"}, {"ja", "Japanese"},   {"ko", "Korean"},    {"nl", "Dutch"},
      {"no", "Norwegian"},  {"pl", "Polish"},  {"pt", "Portuguese"}, {"ru", "Russian"},   {"sv", "Swedish"},
      {"th", "Thai"},       {"tr", "Turkish"}, {"uk", "Ukrainian"},  {"vi", "Vietnamese"}};
  for (const auto& [code, name] : kNames) {
    if (equals_ignoring_case(code, tag.substr(0, tag.find_first_of("-_")))) return fmt::format("{} ({})", name, tag);
  }
  return fmt::format("the language \"{}\"", tag);
}

}  // namespace

std::string_view weekday_name(Language language, Date date) {
  constexpr std::array kEnglish{"Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
  constexpr std::array kChinese{"星期一", "星期二", "星期三", "星期四", "星期五", "星期六", "星期日"};
  return Wording{language}(kEnglish[weekday(date)], kChinese[weekday(date)]);
}

std::string language_request(const Town& town) {
  const std::string tag = name_key(town.language_tag);
  if (town.language == Language::chinese) {
    const bool traditional = has_words(tag, "hant") || has_words(tag, "tw") || has_words(tag, "hk");
    return traditional ? "请用繁体中文。\n" : "请用中文。\n";
  }
  if (tag == "en" || tag.starts_with("en ")) return {};
  return fmt::format("Write in {}, but keep names as they are given.\n", language_name(town.language_tag));
}

std::string describe(const Npc& npc) {
  std::string text = one_line(npc.name);
  if (!npc.role.empty()) text += " (" + one_line(npc.role) + ")";
  return npc.personality.empty() ? text + "." : text + ". " + one_line(npc.personality);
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

std::string name_key(std::string_view name) {
  const std::string folded = fold(name);
  std::string key;
  bool word_ended = false;
  for (std::size_t position = 0; position < folded.size();) {
    const char32_t c = next_character(folded, position);
    if (c == U'\'' || c == U'’') continue;
    if (is_letter_or_digit(c)) {
      if (!key.empty() && (word_ended || is_cjk(c))) key += ' ';
      append_character(key, c);
    }
    word_ended = !is_letter_or_digit(c) || is_cjk(c);
  }
  return key;
}

bool has_words(std::string_view key, std::string_view words) {
  return !words.empty() && fmt::format(" {} ", key).find(fmt::format(" {} ", words)) != std::string::npos;
}

}  // namespace world_npc
