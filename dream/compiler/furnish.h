#pragma once

#include "dream/compiler/crowd_fields.h"
#include "dream/crowds/terrain.h"

namespace world_npc::dream {

// Expands one `furnish`, whose fields have been checked, into the scene that `terrain` is of.
void furnish(const Node& node, const ObjectFinder& find_object, Terrain& terrain, Scene& scene);

}  // namespace world_npc::dream
