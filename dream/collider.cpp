#include "dream/collider.h"

#include <algorithm>
#include <cmath>

namespace world_npc::dream {

std::string_view zone_id(const Scene& scene, const Collider& collider) {
  if (!collider.zone) return {};
  return scene.objects[scene.placements[collider.placement].object].zones[*collider.zone].id;
}

std::optional<std::size_t> find_collider(const Scene& scene, std::string_view placement_id, std::string_view zone) {
  for (std::size_t i = 0; i < scene.colliders.size(); ++i) {
    const Collider& collider = scene.colliders[i];
    if (scene.placements[collider.placement].id == placement_id && zone_id(scene, collider) == zone) return i;
  }
  return std::nullopt;
}

std::array<Point, 4> corners_of(const Collider& box, double margin) {
  const Point ahead = direction_at(box.heading);
  const Point width = ahead * (box.size.x / 2 + margin);
  const Point depth = across(ahead) * (box.size.y / 2 + margin);
  const Point middle = box.center;
  return {middle - width - depth, middle + width - depth, middle + width + depth, middle - width + depth};
}

Gap gap_to(const Collider& collider, Point point) {
  const Point offset = point - collider.center;
  if (collider.radius > 0) return {distance({}, offset) - collider.radius, direction_of(offset)};
  const Point ahead = direction_at(collider.heading);
  const Point end = ahead * std::copysign(1, dot(offset, ahead));
  const Point side = across(ahead) * std::copysign(1, dot(offset, across(ahead)));
  const double past_end = dot(offset, end) - collider.size.x / 2;
  const double past_side = dot(offset, side) - collider.size.y / 2;
  if (past_end <= 0 || past_side <= 0) return past_end > past_side ? Gap{past_end, end} : Gap{past_side, side};
  const Point from_corner = end * past_end + side * past_side;
  return {distance({}, from_corner), direction_of(from_corner, end)};
}

bool comes_within(const Collider& collider, Point from, Point to, double margin) {
  if (distance_to_segment(collider.center, from, to) > reach_of(collider) + margin) return false;
  return collider.radius > 0 || segment_to_polygon_distance(from, to, corners_of(collider)) <= margin;
}

}  // namespace world_npc::dream
