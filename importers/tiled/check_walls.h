#pragma once

#include "importers/tiled/tiled_map.h"
#include "town/town.h"

namespace world_npc::tiled {

// Reports each standing spot and edge, on the town's map of the same name, where its widest NPC would touch one of
// this map's walls.
[[nodiscard]] Diagnostics check_walls(const Town& town, const TiledMap& map);

}  // namespace world_npc::tiled
