#include "dialogue/mind_lines.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "town/wording.h"

namespace world_npc::dialogue {
namespace {

using Texts = std::vector<std::string>;

constexpr std::int64_t kJustNowMs = 2 * kMsPerMinute;
constexpr std::size_t kMostEarlierShown = 4;
constexpr std::size_t kMostLaterShown = 7;
constexpr std::size_t kMaxNoteCharacters = 300;

// It says that there are no others only if it names them all.
std::string roll(std::string_view heading, const Knowledge::Roll& roll, std::string_view if_whole,
                 std::string_view if_not, int most, TokenAllowance& allowance) {
  TokenAllowance share(most - estimate_tokens(heading) - estimate_tokens(if_whole));
  std::string names;
  bool is_whole = roll.is_whole;
  for (const std::string& name : roll.names) {
    const std::string entry = share.offer((names.empty() ? "" : ", ") + one_line(name));
    is_whole = is_whole && !entry.empty();
    names += entry;
  }
  if (names.empty()) return allowance.offer(std::string(is_whole ? if_whole : if_not));
  return allowance.require(fmt::format("{}{}. {}", heading, names, is_whole ? if_whole : if_not));
}

std::string note_line(const Note& note, const ChatPrompt& prompt) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 6> kForms{{
      {"{}, you said: {}", "{}，你说：{}"},
      {"{}, they answered: {}", "{}，对方回答：{}"},
      {"{}, you did this for them: {}", "{}，你为对方做了：{}"},
      {"{}, they came to meet you at {}, as agreed.", "{}，对方如约到{}和你见了面。"},
      {"{}, they never came to meet you at {}, as they had agreed to.", "{}，对方没有如约到{}。"},
      {"{}, you could not keep your promise to meet them at {}.", "{}，你没能如约到{}。"},
  }};
  const auto [english, chinese] = kForms.at(index(note.kind));
  const std::string_view text = first_characters(note.text, kMaxNoteCharacters);
  return fmt::format(fmt::runtime(Wording{prompt.brief.town->language}(english, chinese)),
                     age(note.at, note.said, prompt),
                     note.kind <= Note::Kind::they_chose ? as_quotation(text) : std::string(text));
}

}  // namespace

// Days are the town's own. Moments are those that the resident has lived, unless the clock has skipped ahead.
std::string age(WorldTime at, CalendarTime said, const ChatPrompt& prompt) {
  const ChatBrief& brief = prompt.brief;
  const WorldTime now = prompt.sent_at;
  const Town& town = *brief.town;
  const Wording say{town.language};
  const int days = static_cast<int>(brief.time.date()) - static_cast<int>(said.date());
  const double pace = town.clock ? kMinutesPerDay / town.clock->day_length_minutes : 1;
  const double unskipped_ms = std::min<double>(kJustNowMs * std::max(pace, 1.0), kMsPerDay / 4.0);
  if (now >= at && now - at < kJustNowMs && static_cast<double>(brief.time.ms - said.ms) < unskipped_ms)
    return std::string(say("just now", "刚才"));
  if (days <= 0) return std::string(days == 0 ? say("earlier today", "今天早些时候") : say("before", "以前"));
  if (days == 1) return std::string(say("yesterday", "昨天"));
  if (days < 14) return fmt::format("{} {}", days, say("days ago", "天前"));
  if (days < 60) return fmt::format("{} {}", days / 7, say("weeks ago", "周前"));
  return fmt::format("{} {}", days / 30, say("months ago", "个月前"));
}

std::string town_lines(const ChatPrompt& prompt, TokenAllowance& allowance) {
  const Wording say{prompt.brief.town->language};
  const Knowledge& known = prompt.knowledge;
  const std::string relations =
      allowance.offer_list(say("Your people:", "你身边的人："), known.relations, allowance.left() / 6);
  const std::string people =
      roll(say("The people that you know: ", "你认识的人："), known.people,
           say("No one else lives here: if they speak of anyone else, say that there is no such person here.\n",
               "这里没有别的居民：对方提到其他人，就说这里没有这个人。\n"),
           say("If they speak of anyone who is not named here, say that you do not know them.\n",
               "对方提到这里没写的人，就说不认识。\n"),
           allowance.left() / 3, allowance);
  return people +
         roll(say("The places that you know: ", "你知道的地方："), known.places,
              say("There are no other shops or public places.\n", "没有别的店铺或公共场所。\n"),
              say("You know of no others.\n", "别的地方你不清楚。\n"), allowance.left() / 5, allowance) +
         relations;
}

std::string day_lines(const ChatBrief& brief, TokenAllowance& allowance) {
  const Town& town = *brief.town;
  const Wording say{town.language};
  Texts earlier;
  Texts later;
  for (const Activity& activity : brief.day) {
    const auto& [time, place, kind, title] = activity;
    const bool is_over = time.end <= brief.time.minute();
    if (is_a_gap(town, town.npc(brief.speaker.npc), activity) || (!is_over && time.start <= brief.time.minute()))
      continue;
    const std::string when = kind == ActivityKind::sleep && is_over ? format_stretch(time) : format_minute(time.start);
    (is_over ? earlier : later).push_back(fmt::format("{} {}: {}", when, town.location(place).name, title.view()));
  }
  earlier.erase(earlier.begin(), earlier.end() - std::min(std::ssize(earlier), std::ptrdiff_t{kMostEarlierShown}));
  later.resize(std::min(later.size(), kMostLaterShown));
  const std::string to_come =
      allowance.offer_list(say("Your plans for later today:", "你今天之后的安排："), later, allowance.left() / 6);
  return allowance.offer_list(say("Earlier today:", "你今天做过的事："), earlier, allowance.left() / 6) + to_come;
}

std::string regard_lines(const ChatPrompt& prompt, TokenAllowance& allowance) {
  const Language& language = prompt.brief.town->language;
  const Wording say{language};
  const Regard& regard = prompt.brief.regard;
  std::string text;
  if (const std::string_view felt = feeling(language, regard.liking); !felt.empty())
    text = fmt::format(fmt::runtime(say("You {} this person.\n", "你{}这个人。\n")), felt);
  if (std::ranges::count(regard.offers, "stop", &Regard::Offer::name) > 0)
    text += say("You are going with them now.\n", "你正和对方同行。\n");
  for (const Regard::Promise& promise : regard.promises) {
    text += fmt::format(fmt::runtime(say("You have promised to meet them at {}, {} at {}.\n",
                                         "你已答应在{}和对方见面，时间是{} {}。\n")),
                        promise.place, weekday_name(language, promise.at.date()), format_minute(promise.at.minute()));
  }
  text = allowance.offer(std::move(text));
  text += allowance.offer_list(
      say("What this person has done. It shows in how you treat them, and you say why and who told you:",
          "这个人做过的事。它影响你的态度，你会说出原因和是谁告诉你的："),
      prompt.knowledge.deeds, allowance.left() / 4);
  text += allowance.offer_list(say("Your secrets, which you trust this person with if the talk comes to it:",
                                   "你的秘密，谈到时可以告诉这个人："),
                               regard.secrets, allowance.left() / 4);
  Texts notes;
  for (const Note& note : regard.notes) notes.push_back(note_line(note, prompt));
  return text +
         allowance.offer_list(say("What has passed between you:", "你们之间的事："), notes, allowance.left() / 4);
}

}  // namespace world_npc::dialogue
