#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/request.h"
#include "town/town.h"
#include "town/turn.h"

namespace world_npc::dialogue {

inline constexpr int kSummaryOutputTokens = 320;
inline constexpr std::size_t kMaxSummaryCharacters = 1000;

// Asks for `old_summary` brought up to date with `turns`. To fit the limit, long turns are shortened alike.
[[nodiscard]] std::vector<model::Message> summary_messages(const Town& town, std::string_view npc_name,
                                                           std::string_view old_summary, const std::vector<Turn>& turns,
                                                           int prompt_token_limit);

// On one line, without a heading, a loop or half a sentence. Empty if nothing is left: keep the old summary then.
[[nodiscard]] std::string clean_summary(std::string_view text, bool cut = false);

}  // namespace world_npc::dialogue
