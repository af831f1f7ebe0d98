#include "language/common_words.h"

#include <algorithm>
#include <unordered_set>

namespace world_npc::language {

bool is_common_word(std::string_view word) {
  // With the pieces that an apostrophe leaves.
  static constexpr std::string_view kWords =
      "a about after again all also am an and any are aren as at be because been before being both but by can could "
      "couldn d did didn do does doesn doing don done during each for from had hadn has hasn have haven having he her "
      "here hers herself him himself his how i if in into is isn it its itself just ll m many me might more most much "
      "must my myself no nor not of off on once only or other our ours out over re s she should so some such t than "
      "that the their theirs them themselves then there these they this those through to too up us ve very was wasn we "
      "were weren what when where which while who whom whose why will with would wouldn you your yours yourself "
      "我 你 您 他 她 它 们 的 了 吗 呢 吧 啊 呀 是 在 有 和 就 都 也 很 不 这 那 个 么 什 得 着 过 还 一 "
      "我们 你们 他们 什么 怎么 这个 那个 我的 你的";
  static const auto words = [] {
    std::unordered_set<std::string_view> all;
    for (std::size_t at = 0, end = 0; at < kWords.size(); at = end + 1) {
      end = std::min(kWords.find(' ', at), kWords.size());
      all.insert(kWords.substr(at, end - at));
    }
    return all;
  }();
  return words.contains(word);
}

}  // namespace world_npc::language
