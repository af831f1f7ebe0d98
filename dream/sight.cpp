#include "dream/sight.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace world_npc::dream {
namespace {

constexpr double kEyeHeight = 10;
constexpr double kMargin = 0.5;

bool is_in_the_way(const Collider& collider, Point from, Point to) {
  if (collider.bottom > kEyeHeight + kMargin || collider.top < kEyeHeight - kMargin) return false;
  const double gap = distance_to_segment(collider.center, from, to);
  if (collider.radius > 0) return gap <= collider.radius + kMargin;
  if (gap > (collider.size.x + collider.size.y) / 2 + kMargin) return false;
  const Point ahead{std::cos(collider.heading), std::sin(collider.heading)};
  const Point half_width = ahead * (collider.size.x / 2);
  const Point half_depth = Point{-ahead.y, ahead.x} * (collider.size.y / 2);
  const Point middle = collider.center;
  const std::array corners{middle - half_width - half_depth, middle + half_width - half_depth,
                           middle + half_width + half_depth, middle - half_width + half_depth};
  return segment_to_polygon_distance(from, to, corners) <= kMargin;
}

}  // namespace

bool has_clear_sight(const Scene& scene, Point from, Point to, const std::function<bool(const Collider&)>& is_broken) {
  return std::ranges::none_of(scene.colliders, [&](const Collider& collider) {
    return is_in_the_way(collider, from, to) && !(is_broken && is_broken(collider));
  });
}

}  // namespace world_npc::dream
