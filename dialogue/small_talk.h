#pragma once

#include <string>
#include <vector>

#include "town/briefs.h"

namespace world_npc::dialogue {

// What two NPCs say when no model writes for them: the author's exchanges, or else built-in ones that suit what both
// are doing. Never empty. The lines still hold {other} and {place}.
[[nodiscard]] std::vector<std::vector<Line>> small_talk(const Town& town, ActivityKind shared_kind);

// Fills in a line that is said to `other`.
[[nodiscard]] std::string fill_small_talk(std::string_view line, const Npc& other, const Location& place);

// How long a bubble with this text should stay before the next.
[[nodiscard]] int reading_time_ms(std::string_view text);

}  // namespace world_npc::dialogue
