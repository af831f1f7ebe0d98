#include "dream/sight.h"

#include <algorithm>

#include "dream/collider.h"

namespace world_npc::dream {
namespace {

constexpr double kEyeHeight = 10;
constexpr double kMargin = 0.5;

bool is_in_the_way(const Collider& collider, Point from, Point to) {
  if (collider.bottom > kEyeHeight + kMargin || collider.top < kEyeHeight - kMargin) return false;
  return comes_within(collider, from, to, kMargin);
}

}  // namespace

bool has_clear_sight(const Scene& scene, Point from, Point to, const std::function<bool(const Collider&)>& is_broken) {
  return std::ranges::none_of(scene.colliders, [&](const Collider& collider) {
    return is_in_the_way(collider, from, to) && !(is_broken && is_broken(collider));
  });
}

}  // namespace world_npc::dream
