#include "dialogue/stock.h"

#include "base/text.h"
#include "language/placeholders.h"
#include "language/words.h"
#include "town/wording.h"

#include <algorithm>
#include <utility>

namespace world_npc::dialogue {
namespace {

using language::Text;
using Lines = std::vector<std::string_view>;

constexpr std::uint32_t kLinesToARumor = 3;

Situation situation_of(const Speaker& speaker) {
  if (speaker.walking) return Situation::walking;
  return speaker.activity.kind == ActivityKind::talk ? Situation::social
                                                     : id_at<Situation>(index(speaker.activity.kind));
}

// A built-in greeting is followed by a remark on what the NPC is doing. Neither answers anything, as the message is
// unread. A title may be a noun, an order or a whole sentence, so it stands only within quotes.
std::string built_in(const language::Strings& strings, Situation doing, Situation meeting, std::uint64_t seed) {
  const auto pick = [&](Situation situation) {
    const std::vector<Label>& lines = strings.choices(id_at<Text>(index(Text::line_work) + index(situation)));
    return lines[seed % lines.size()].view();
  };
  if (doing == Situation::sleep) return std::string(pick(doing));
  return language::fill(strings[Text::line_joined].view(), {{"greeting", pick(meeting)}, {"remark", pick(doing)}});
}

struct Fitting {
  Lines lines;
  int specificity = -1;
};

// The most specific of the author's that fit. Among equals, the NPC's own win over the world's.
Fitting authored(const ChatBrief& brief, Situation doing, Situation meeting) {
  const auto fits = [&](const StockLine& line, bool greets) {
    const bool greeting = line.situation == meeting || line.situation == Situation::any;
    const LocationId here = brief.speaker.walking ? kNo<LocationId> : brief.speaker.activity.location;
    return (line.situation == doing || (greets && greeting)) && line.rule.at.value_or(here) == here &&
           (!line.rule.when || conditions::Reading(*brief.facts).allows(line.rule.when));
  };
  Fitting best;
  // A sleeper greets no one if it has anything else to say.
  for (const bool greets : {doing != Situation::sleep, true}) {
    for (const auto* lines : {&brief.town->npc(brief.speaker.npc).lines, &brief.town->lines}) {
      Fitting found;
      for (const StockLine& line : *lines) {
        if (line.rule.specificity() < found.specificity || !fits(line, greets)) continue;
        if (std::exchange(found.specificity, line.rule.specificity()) != found.specificity) found.lines.clear();
        found.lines.emplace_back(line.text);
      }
      if (found.specificity > best.specificity) best = std::move(found);
    }
    if (!best.lines.empty()) break;
  }
  return best;
}

// What it has against the resident, or else the best that it knows of them. Null if it knows nothing of either.
const Rumor* deed_on_its_mind(const ChatBrief& brief) {
  const auto& rumors = brief.outlook.rumors;
  if (rumors.empty()) return nullptr;
  const auto [worst, best] = std::ranges::minmax_element(rumors, {}, &Rumor::liking);
  if (brief.regard.liking < 0) return worst->liking < 0 ? &*worst : nullptr;
  return best->liking > 0 ? &*best : nullptr;
}

std::string rumor_line(const ChatBrief& brief, const Rumor& rumor, std::uint64_t turn, std::string_view player) {
  const Town& town = *brief.town;
  const bool can_say_who = rumor.teller != kNo<NpcId>;
  Text key = Text::line_news;
  if (rumor.liking < 0 && (can_say_who || rumor.was_seen))
    key = can_say_who ? Text::line_heard_bad : Text::line_saw_bad;
  if (rumor.liking > 0 && (can_say_who || rumor.was_seen))
    key = can_say_who ? Text::line_heard_good : Text::line_saw_good;
  const std::vector<Label>& lines = town.strings.choices(key);
  const std::string name = rumor.about == Rumor::About::them ? one_line(brief.resident_name) : "";
  return language::capitalized(language::fill(
      lines[turn % lines.size()].view(), {{"player", player},
                                          {"news", news_text(rumor.text.view(), town.strings, name)},
                                          {"teller", can_say_who ? short_name(town, town.npc(rumor.teller)) : ""}}));
}

}  // namespace

std::string stock_reply(const ChatBrief& brief, bool have_met, std::uint64_t seed, std::uint32_t said_before) {
  const Town& town = *brief.town;
  const Npc& npc = town.npc(brief.speaker.npc);
  const Situation doing = situation_of(brief.speaker);
  const Situation meeting = have_met || brief.is_familiar ? Situation::known : Situation::stranger;
  // The author's lines, and rumors, are in the town's language.
  const auto* foreign =
      brief.language.reads_like(town.language) ? nullptr : language::Strings::built_in(brief.language);
  const language::Strings& strings = foreign != nullptr ? *foreign : town.strings;
  const Fitting fitting = foreign != nullptr ? Fitting() : authored(brief, doing, meeting);
  const std::string_view unnamed = strings[Text::player_in_line].view();
  std::string player = one_line(brief.resident_name);

  std::uint64_t turn = seed + said_before;
  if (foreign == nullptr && fitting.specificity <= 0 && doing != Situation::sleep) {
    const std::string_view called = player.empty() ? unnamed : player;
    const Rumor* deed = deed_on_its_mind(brief);
    if (deed != nullptr && deed->liking < 0) return rumor_line(brief, *deed, turn, called);
    std::vector<const Rumor*> news;
    if (deed != nullptr) news.push_back(deed);
    for (const Rumor& rumor : brief.outlook.rumors) {
      if (rumor.spreads && rumor.liking == 0) news.push_back(&rumor);
    }
    // One line in three is news, and it comes first if it is thanks.
    const std::uint32_t beat = said_before + (deed != nullptr ? kLinesToARumor - 1 : 0);
    const std::uint32_t told = beat / kLinesToARumor;
    if (!news.empty() && beat % kLinesToARumor == kLinesToARumor - 1)
      return rumor_line(brief, *news[told % news.size()], seed + told, called);
    if (!news.empty()) turn -= told;
  }

  const std::string line = fitting.lines.empty() ? built_in(strings, doing, meeting, turn)
                                                 : std::string(fitting.lines[turn % fitting.lines.size()]);
  if (player.empty()) player = line.starts_with("{player}") ? language::capitalized(unnamed) : unnamed;
  return language::fill(line, {{"npc", npc.name},
                               {"player", player},
                               {"place", brief.speaker.place_name(town)},
                               {"activity", brief.speaker.activity.title.view()}});
}

}  // namespace world_npc::dialogue
