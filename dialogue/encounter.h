#pragma once

#include <string>
#include <vector>

#include "model/request.h"
#include "town/briefs.h"

// A short talk between two NPCs, written by a model as {"lines": [{"speaker": name, "text": ...}]}.
namespace world_npc::dialogue {

inline constexpr int kEncounterOutputTokens = 400;
inline constexpr std::size_t kMaxEncounterLines = 6;

[[nodiscard]] std::vector<model::Message> encounter_messages(const EncounterBrief& brief, int prompt_token_limit);

[[nodiscard]] std::string encounter_schema(const EncounterBrief& brief);
// Only the shape, for servers that refuse the other.
[[nodiscard]] std::string plain_encounter_schema();

// Cleaned lines, in which both speak. The error is a sentence for the model.
[[nodiscard]] Result<std::vector<Line>> read_encounter(const EncounterBrief& brief, const Json& reply);

}  // namespace world_npc::dialogue
