#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "base/geometry.h"
#include "dream/scene.h"

// A collider's name, and its footprint on the ground.
namespace world_npc::dream {

// Empty unless the collider is a zone's.
[[nodiscard]] std::string_view zone_id(const Scene& scene, const Collider& collider);
// The placement's first collider that is of that zone, or with an empty `zone` of none.
[[nodiscard]] std::optional<std::size_t> find_collider(const Scene& scene, std::string_view placement_id,
                                                       std::string_view zone);

// Of a box, grown by `margin` on each side.
[[nodiscard]] std::array<Point, 4> corners_of(const Collider& box, double margin = 0);

// No part of it is farther than this from its center.
[[nodiscard]] inline double reach_of(const Collider& collider) {
  return collider.radius > 0 ? collider.radius : (collider.size.x + collider.size.y) / 2;
}

struct Gap {
  double distance = 0;  // From the edge; below 0 inside.
  Point outward;        // Of unit length.
};
[[nodiscard]] Gap gap_to(const Collider& collider, Point point);

[[nodiscard]] bool comes_within(const Collider& collider, Point from, Point to, double margin);

// `otherwise` if the vector is too short to have a direction.
[[nodiscard]] inline Point direction_of(Point vector, Point otherwise = {1, 0}) {
  const double length = distance({}, vector);
  return length > 1e-9 ? Point{vector.x / length, vector.y / length} : otherwise;
}

[[nodiscard]] inline Point direction_at(double heading) { return {std::cos(heading), std::sin(heading)}; }
// A quarter turn, from +x towards +y.
[[nodiscard]] inline Point across(Point vector) { return {-vector.y, vector.x}; }

}  // namespace world_npc::dream
