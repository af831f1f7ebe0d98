#pragma once

#include <string>
#include <string_view>

#include "language/language.h"

// What a small model gets wrong in a message unless it is pointed out. Each gives whole lines, or nothing.
namespace world_npc::dialogue {

// The names in a question that are nowhere in `known`. A model would otherwise play along.
[[nodiscard]] std::string unknown_names(std::string_view message, std::string_view known,
                                        const Language& town_language);

// "9 pm" on the 24-hour clock.
[[nodiscard]] std::string clock_times(std::string_view message);

}  // namespace world_npc::dialogue
