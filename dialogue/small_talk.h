#pragma once

#include <string>
#include <vector>

#include "town/briefs.h"

// What two NPCs say when no model writes for them.
namespace world_npc::dialogue {

// The two take turns.
[[nodiscard]] std::vector<Line> lines_of(const std::vector<std::string>& exchange);

// `told` is what the first passes on, or null.
[[nodiscard]] std::string fill_small_talk(const Line& line, const Town& town, const std::array<NpcId, 2>& npcs,
                                          LocationId place, const Mentions& mentions, const Rumor* told = nullptr);

// How long a bubble with this text should stay before the next.
[[nodiscard]] int reading_time_ms(std::string_view text);

}  // namespace world_npc::dialogue
