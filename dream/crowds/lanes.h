#pragma once

#include <vector>

#include "dream/crowds/terrain.h"

namespace world_npc::dream {

// A lane runs on past its own ground by this much, to meet those of the ground next to it.
inline constexpr double kLaneOverrun = 40;

// Straight lines on the walkers' ground, solids aside: down the middle of each sidewalk, crossing and site's path, and
// a lattice over each walkable surface. They cross each other anywhere.
[[nodiscard]] std::vector<Segment> lanes_of(const Terrain& terrain);

}  // namespace world_npc::dream
