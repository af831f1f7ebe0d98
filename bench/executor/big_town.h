#pragma once

#include <string>

namespace world_npc {

// A world file of districts in a ring, each a map of 144 nodes with 30 places and 250 NPCs. Half the NPCs have a
// routine, and one in five may cross into the next districts.
[[nodiscard]] std::string big_town_text(int npc_count);

}  // namespace world_npc
