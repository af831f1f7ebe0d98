#pragma once

#include <functional>

#include "base/geometry.h"
#include "dream/scene.h"

namespace world_npc::dream {

// Whether no intact collider comes within 0.5 of the line between two points, 10 units above the ground.
// `is_broken` is asked only about a collider that is in the way; without it, all are intact.
[[nodiscard]] bool has_clear_sight(const Scene& scene, Point from, Point to,
                                   const std::function<bool(const Collider&)>& is_broken = {});

}  // namespace world_npc::dream
