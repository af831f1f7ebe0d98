#pragma once

#include <optional>

#include "dream/crowds/terrain.h"

namespace world_npc::dream {

// For walkers whose radii go from `narrowest` to `widest`. A lane steps round a solid where the ground has room.
[[nodiscard]] Footpaths build_footpaths(const Terrain& terrain, double narrowest, double widest);

// The nearest point of the footpaths that a walker of that radius can go straight to.
[[nodiscard]] std::optional<Foothold> find_foothold(const Terrain& terrain, const Footpaths& footpaths, Point from,
                                                    double radius);

}  // namespace world_npc::dream
