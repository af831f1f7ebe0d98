#include "dialogue/small_talk.h"

#include <algorithm>

#include "base/text.h"
#include "dialogue/fill.h"

namespace world_npc::dialogue {
namespace {

using Exchanges = std::vector<std::vector<std::string>>;

Exchanges english(ActivityKind kind) {
  if (kind == ActivityKind::work) {
    return {{"How is it coming along, {other}?", "Slowly. Ask me again in an hour."},
            {"Need a hand with that?", "Not yet, but don't go far.", "I won't."},
            {"There's more to do than yesterday.", "There always is, {other}."},
            {"Have you stopped at all today?", "I'll stop when it's done.", "That's what you said last time."}};
  }
  if (kind == ActivityKind::eat) {
    return {{"Room for one more, {other}?", "Always. Sit down."},
            {"That looks better than mine.", "It is. Eyes on your own plate."},
            {"I needed this.", "So did I. It's been a long day already."},
            {"Is it good?", "Good enough that I'm not sharing.", "Fair."}};
  }
  return {{"{other}! How have you been?", "Can't complain. And you?", "Much the same."},
          {"Heard any news?", "Nothing you haven't, I expect."},
          {"I thought I might find you here.", "Where else would I be?"},
          {"You look tired, {other}.", "It's been that sort of week.", "Go easy, then."},
          {"It's good to stop for a bit.", "It is. Don't remind me what's waiting."},
          {"Any plans for later?", "Nothing that can't change. Why?", "Only asking."}};
}

Exchanges chinese(ActivityKind kind) {
  if (kind == ActivityKind::work) {
    return {{"{other}，忙得怎么样了？", "还差一点，过会儿再问我吧。"},
            {"要搭把手吗？", "暂时不用，不过你别走远。", "好，有事叫我。"},
            {"今天的活比昨天还多。", "哪天不是这样呢，{other}。"}};
  }
  if (kind == ActivityKind::eat) {
    return {{"{other}，这儿有人坐吗？", "没有，快坐吧。"},
            {"你那份看着真香。", "那当然，下回你也试试。"},
            {"总算能坐下吃口饭了。", "可不是，我早就饿了。"}};
  }
  return {{"{other}，最近怎么样？", "挺好的，你呢？", "老样子。"},
          {"听说什么新鲜事没有？", "我知道的，你多半也知道了。"},
          {"我就猜你会在这儿。", "不然我还能去哪儿？"},
          {"{other}，你看着有点累。", "这几天事情多。", "那可得好好歇歇。"},
          {"待会儿有什么打算？", "还没想好，走一步看一步吧。"}};
}

}  // namespace

std::vector<std::vector<Line>> small_talk(const Town& town, ActivityKind shared_kind) {
  Exchanges exchanges = town.small_talk;
  if (exchanges.empty()) exchanges = town.language == Language::chinese ? chinese(shared_kind) : english(shared_kind);
  std::vector<std::vector<Line>> talks;
  for (auto& exchange : exchanges) {
    auto& lines = talks.emplace_back();
    for (std::string& text : exchange) lines.push_back({static_cast<std::uint8_t>(lines.size() % 2), std::move(text)});
  }
  return talks;
}

std::string fill_small_talk(std::string_view line, const Npc& other, const Location& place) {
  return fill(line, {{"other", other.name}, {"place", place.name}});
}

int reading_time_ms(std::string_view text) { return std::clamp(1200 + 170 * estimate_tokens(text), 2000, 9000); }

}  // namespace world_npc::dialogue
