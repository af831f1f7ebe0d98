#include "dialogue/stock.h"

#include "base/text.h"
#include "language/placeholders.h"
#include "language/words.h"

namespace world_npc::dialogue {
namespace {

using language::Text;
using Lines = std::vector<std::string_view>;

Lines fitting(const std::vector<StockLine>& lines, Situation one, Situation another) {
  Lines found;
  for (const StockLine& line : lines) {
    if (line.situation == one || line.situation == another) found.emplace_back(line.text);
  }
  return found;
}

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

// Empty if the author wrote none that fits.
std::string_view authored(const Town& town, const Npc& npc, Situation doing, Situation meeting, std::uint64_t seed) {
  // A sleeper greets no one if it has anything else to say.
  for (const Situation also : {doing == Situation::sleep ? doing : meeting, meeting}) {
    for (const auto* lines : {&npc.lines, &town.lines}) {
      if (const Lines found = fitting(*lines, doing, also); !found.empty()) return found[seed % found.size()];
    }
  }
  return {};
}

}  // namespace

std::string stock_reply(const ChatBrief& brief, bool have_met, std::uint64_t seed) {
  const Town& town = *brief.town;
  const Npc& npc = town.npc(brief.speaker.npc);
  const Situation doing = situation_of(brief.speaker);
  const Situation meeting = have_met || brief.is_familiar ? Situation::known : Situation::stranger;
  // The author's lines are in the town's language.
  const auto* foreign =
      brief.language.reads_like(town.language) ? nullptr : language::Strings::built_in(brief.language);
  const language::Strings& strings = foreign != nullptr ? *foreign : town.strings;
  std::string line(foreign != nullptr ? "" : authored(town, npc, doing, meeting, seed));
  if (line.empty()) line = built_in(strings, doing, meeting, seed);

  std::string player = one_line(brief.resident_name);
  const std::string_view unnamed = strings[Text::player_in_line].view();
  if (player.empty()) player = line.starts_with("{player}") ? language::capitalized(unnamed) : unnamed;
  return language::fill(line, {{"npc", npc.name},
                               {"player", player},
                               {"place", brief.speaker.place_name(town)},
                               {"activity", brief.speaker.activity.title.view()}});
}

}  // namespace world_npc::dialogue
