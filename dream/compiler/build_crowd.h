#pragma once

#include <span>
#include <vector>

#include "dream/compiler/crowd_fields.h"

namespace world_npc::dream {

// Adds the scene's crowd, with the placements and colliders that furnishing brings. `sources` has the statement of each
// of the scene's placements, and gains those of the new ones. Without a world, the statements are only checked.
void build_crowd(std::span<const Node* const> statements, const ObjectFinder& find_object,
                 std::vector<const Node*>& sources, Scene& scene);

}  // namespace world_npc::dream
