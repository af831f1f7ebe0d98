#pragma once

#include <span>
#include <string>
#include <vector>

#include "importers/cards/card.h"
#include "town/town.h"

namespace world_npc::cards {

struct Imported {
  std::string world_text;
  std::vector<std::string> report;  // Lines for the author: what each card became, and what was left out.
};

// Adds an NPC and its lore for each card whose name the town does not have yet. `town` was read from `world_text`,
// the rest of which stays as written. Without a `home`, they take the empty private places, and then a public one.
// The town has a place.
[[nodiscard]] Imported import_cards(const std::string& world_text, const Town& town, std::span<const Card> cards,
                                    std::optional<LocationId> home);

}  // namespace world_npc::cards
