#pragma once

#include <vector>

#include "town/town.h"

namespace world_npc {

// For each map, the widest NPC allowed on it, or null.
[[nodiscard]] std::vector<const Npc*> widest_npcs(const Town& town);

}  // namespace world_npc
