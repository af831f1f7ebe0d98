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

// The new summary, on one line. It is refused if it was `cut`, or if it lets go of the old one without telling of the
// talk in its place, as "No changes." and a refusal do. The error is a sentence for the model.
[[nodiscard]] Result<std::string> read_summary(const Town& town, std::string_view old_summary,
                                               const std::vector<Turn>& turns, const model::Completion& reply);

}  // namespace world_npc::dialogue
