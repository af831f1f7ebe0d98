#include "dialogue/small_talk.h"

#include <algorithm>

#include "base/text.h"
#include "language/placeholders.h"

namespace world_npc::dialogue {

std::vector<std::vector<Line>> small_talk(const Town& town, ActivityKind shared_kind) {
  using language::SmallTalk;
  const SmallTalk subject = shared_kind == ActivityKind::work
                                ? SmallTalk::work
                                : (shared_kind == ActivityKind::eat ? SmallTalk::eat : SmallTalk::other);
  std::vector<std::vector<Line>> talks;
  for (const auto& exchange : town.small_talk.empty() ? town.strings.small_talk(subject) : town.small_talk) {
    auto& lines = talks.emplace_back();
    for (const std::string& text : exchange) lines.push_back({static_cast<std::uint8_t>(lines.size() % 2), text});
  }
  return talks;
}

std::string fill_small_talk(std::string_view line, const Npc& other, const Location& place) {
  return language::fill(line, {{"other", other.name}, {"place", place.name}});
}

int reading_time_ms(std::string_view text) { return std::clamp(1200 + 170 * estimate_tokens(text), 2000, 9000); }

}  // namespace world_npc::dialogue
