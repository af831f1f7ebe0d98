#include "memory/terms.h"

#include <unordered_set>

#include "base/text.h"

namespace world_npc::memory {
namespace {

// Words that only hold a sentence together, and the pieces that an apostrophe leaves.
constexpr std::string_view kFunctionWords =
    "a about after again all also am an and any are aren as at be because been before being both but by can could "
    "couldn d did didn do does doesn doing don done during each for from had hadn has hasn have haven having he her "
    "here hers herself him himself his how i if in into is isn it its itself just ll m many me might more most much "
    "must my myself no nor not of off on once only or other our ours out over re s she should so some such t than "
    "that the their theirs them themselves then there these they this those through to too up us ve very was wasn we "
    "were weren what when where which while who whom whose why will with would wouldn you your yours yourself "
    "我 你 您 他 她 它 们 的 了 吗 呢 吧 啊 呀 是 在 有 和 就 都 也 很 不 这 那 个 么 什 得 着 过 还 一 "
    "我们 你们 他们 什么 怎么 这个 那个 我的 你的 ";

std::unordered_set<std::string_view> split(std::string_view words) {
  std::unordered_set<std::string_view> set;
  for (std::size_t end = 0; (end = words.find(' ')) != std::string_view::npos; words.remove_prefix(end + 1)) {
    set.insert(words.substr(0, end));
  }
  return set;
}

void keep(std::vector<std::string>& terms, std::string_view term) {
  static const std::unordered_set<std::string_view> skipped = split(kFunctionWords);
  if (!term.empty() && !skipped.contains(term)) terms.emplace_back(term);
}

}  // namespace

std::vector<std::string> search_terms(std::string_view text) {
  const std::string folded = fold(text);
  std::vector<std::string> terms;
  std::string word;
  std::string previous;  // The last character, if it was CJK.
  for (std::size_t position = 0; position < folded.size();) {
    const std::size_t start = position;
    const char32_t c = next_character(folded, position);
    const std::string_view character = std::string_view(folded).substr(start, position - start);
    if (is_letter_or_digit(c) && !is_cjk(c)) {
      word += character;
      previous.clear();
      continue;
    }
    keep(terms, word);
    word.clear();
    if (is_cjk(c)) {
      keep(terms, character);
      if (!previous.empty()) keep(terms, previous.append(character));
    }
    previous = is_cjk(c) ? character : "";
  }
  keep(terms, word);
  return terms;
}

}  // namespace world_npc::memory
