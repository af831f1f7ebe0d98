#include "dialogue/asides.h"

#include <algorithm>

#include "base/text.h"
#include "town/wording.h"

namespace world_npc::dialogue {
namespace {

using Kind = Aside::Kind;

constexpr std::size_t kMaxLabelCharacters = 60;
constexpr std::size_t kNowhere = std::string_view::npos;

constexpr std::pair<std::string_view, std::string_view> kBrackets[] = {{"**", "**"}, {"*", "*"},   {"(", ")"},
                                                                       {"[", "]"},   {"（", "）"}, {"【", "】"}};

constexpr std::string_view kGestures =
    "adjusts beams blinks blushes bows chuckles chuckling clears coughs crosses frowning frowns gasps gestures giggles "
    "glances grinning grins grumbles grunts laughing laughs leans looks mutters nodding nods pause pauses points rubs "
    "scratches shakes shrugging shrugs sigh sighing sighs sips smiles smiling smirks sniffs snorts stretches tilts "
    "tips waves waving whispering whispers winks wipes yawns";
constexpr std::string_view kChineseGestures[] = {"笑", "叹", "点头", "点点头", "摇头", "挥",
                                                 "耸", "眨", "皱眉", "哈欠",   "小声", "低声",
                                                 "挠", "擦", "抬头", "停顿",   "沉默"};

bool is_lower(char c) { return c >= 'a' && c <= 'z'; }

bool is_gesture(std::string_view inside) {
  const std::string key = name_key(inside);
  const auto named = [&](std::string_view gesture) { return inside.find(gesture) != kNowhere; };
  return has_words(kGestures, key.substr(0, key.find(' '))) ||
         (count_characters(inside) <= 12 && std::ranges::any_of(kChineseGestures, named));
}

// "(It's the blue door.)" is said aloud; "(She wipes her hands.)" is not.
bool is_spoken_remark(std::string_view inside) {
  const std::string key = name_key(inside);
  const bool ends_sentence = inside.ends_with('.') || inside.ends_with('!') || inside.ends_with('?');
  return ends_sentence && !is_lower(inside.front()) && !key.starts_with("she ") && !key.starts_with("he ");
}

Aside judge(std::string_view open, std::string_view inside, std::string_view after, bool more_to_come) {
  const Aside direction{Kind::direction};
  if (std::ranges::none_of(name_key(inside), [](char c) { return c != ' ' && (c < '0' || c > '9'); })) return {};
  if (open == "**") return {};
  if (open != "*") return is_spoken_remark(inside) ? Aside{} : direction;
  // "*That* is the one" and "*Never*!" are emphasis.
  const std::size_t next = after.find_first_not_of(' ');
  if (next == kNowhere) return more_to_come ? Aside{Kind::undecided} : direction;
  const bool sentence_goes_on = is_lower(after[next]) || std::string_view(",.!?'").find(after[next]) != kNowhere;
  return sentence_goes_on && !is_lower(inside.front()) ? Aside{} : direction;
}

// The whole name, and each word of one that is written with spaces.
std::vector<std::string> with_name(std::vector<std::string> keys, std::string_view name) {
  keys.push_back(name_key(name));
  for (std::size_t start = 0; start < name.size();) {
    const std::size_t end = std::min(name.find(' ', start), name.size());
    keys.push_back(name_key(name.substr(start, end - start)));
    start = end + 1;
  }
  std::erase(keys, "");
  return keys;
}

}  // namespace

Aside direction_at(std::string_view text, bool starts_sentence, bool more_to_come) {
  const auto* pair = std::ranges::find_if(kBrackets, [&](const auto& each) { return text.starts_with(each.first); });
  if (pair == std::end(kBrackets)) return {};
  const auto [open, close] = *pair;
  const std::string_view line = text.substr(open.size(), text.find('\n') - open.size());
  if (open.front() == '*' && line.starts_with(' ')) return {};
  const std::size_t end = line.find(close);
  if (end == kNowhere) {
    if (more_to_come && open.size() + line.size() == text.size()) return {Kind::undecided};
    return starts_sentence && is_gesture(line) ? Aside{Kind::direction, open.size() + line.size()} : Aside{};
  }
  const std::string_view inside = line.substr(0, end);
  const std::size_t size = open.size() + end + close.size();
  if (is_gesture(inside)) return {Kind::direction, size};
  return {starts_sentence ? judge(open, inside, text.substr(size), more_to_come).kind : Kind::none, size};
}

Labels::Labels(std::string_view speaker, std::string_view listener)
    : own_(with_name({"assistant", "npc", "助 手"}, speaker)),
      other_(with_name({"player", "user", "resident", "visitor", "stranger", "human", "you", "system", "玩 家", "用 户",
                        "居 民", "访 客", "对 方", "你"},
                       listener)) {}

Aside Labels::label_at(std::string_view text, bool more_to_come) const {
  const std::string_view head = first_characters(text.substr(0, text.find('\n')), kMaxLabelCharacters);
  const std::size_t colon = std::min(head.find(':'), head.find("："));
  // "Mira (smiling):" is a label too.
  const std::string key = name_key(head.substr(0, std::min({colon, head.find('(', 1), head.find("（", 1)})));
  if (colon == kNowhere) {
    const auto begun = [&](const std::string& label) { return label.starts_with(key); };
    const bool possible = std::ranges::any_of(own_, begun) || std::ranges::any_of(other_, begun);
    return {more_to_come && head.size() == text.size() && possible ? Kind::undecided : Kind::none};
  }
  std::size_t size = colon + (head[colon] == ':' ? 1 : std::string_view("：").size());
  if (text.starts_with("**") && text.substr(size).starts_with("**")) size += 2;
  if (std::ranges::count(own_, key) > 0) return {Kind::own_label, size};
  return {std::ranges::count(other_, key) > 0 ? Kind::other_label : Kind::none, size};
}

}  // namespace world_npc::dialogue
