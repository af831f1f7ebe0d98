#include "dialogue/small_talk.h"

#include <algorithm>

#include "base/text.h"
#include "language/placeholders.h"
#include "language/words.h"
#include "town/wording.h"

namespace world_npc::dialogue {

std::vector<Line> lines_of(const std::vector<std::string>& exchange) {
  std::vector<Line> lines;
  lines.reserve(exchange.size());
  for (const std::string& text : exchange) lines.push_back({static_cast<std::uint8_t>(lines.size() % 2), text});
  return lines;
}

std::string fill_small_talk(const Line& line, const Town& town, const std::array<NpcId, 2>& npcs, LocationId place,
                            const Mentions& mentions, const Rumor* told) {
  const auto npc_name = [&](NpcId npc) { return npc == kNo<NpcId> ? "" : short_name(town, town.npc(npc)); };
  const auto place_name = [&](LocationId id) {
    return id == kNo<LocationId> ? "" : std::string_view(town.location(id).name);
  };
  const std::string filled =
      language::fill(line.text, {{"other", language::without_article(npc_name(npcs[1 - line.speaker]), town.language)},
                                 {"place", place_name(place)},
                                 {"earlier", place_name(mentions.earlier[line.speaker])},
                                 {"next", place_name(mentions.next[line.speaker])},
                                 {"friend", npc_name(mentions.friends[line.speaker])},
                                 {"teller", npc_name(told != nullptr ? told->teller : kNo<NpcId>)},
                                 {"news", told != nullptr ? news_text(told->text.view(), town.strings) : ""}});
  // A short name may be "the Captain", who is "Captain" to his face.
  return line.text.starts_with('{') ? language::capitalized(filled) : filled;
}

int reading_time_ms(std::string_view text) { return std::clamp(1200 + 170 * estimate_tokens(text), 2000, 9000); }

}  // namespace world_npc::dialogue
