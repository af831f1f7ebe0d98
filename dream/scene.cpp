#include "dream/scene.h"

#include <cmath>

namespace world_npc::dream {

Counts count(const Scene& scene) {
  Counts counts{.behaviors = scene.behaviors.size(), .routes = scene.routes.size()};
  for (const Behavior& behavior : scene.behaviors) counts.states += behavior.states.size();
  for (const Placement& placement : scene.placements) counts.npcs += placement.role == Role::npc ? 1 : 0;
  for (const Object& object : scene.objects) {
    if (!object.pieces.empty()) counts.pieces.emplace_back(object.id, object.pieces.size());
  }
  return counts;
}

Point to_world(const Placement& placement, Vec3 point) {
  const double c = std::cos(placement.heading);
  const double s = std::sin(placement.heading);
  return placement.at + Point{point.x * c - point.z * s, point.x * s + point.z * c} * placement.scale;
}

}  // namespace world_npc::dream
