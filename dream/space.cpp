#include "dream/space.h"

#include <algorithm>
#include <cmath>

namespace world_npc::dream {

double length(Vec3 vector) { return std::sqrt(vector.x * vector.x + vector.y * vector.y + vector.z * vector.z); }

void Box::enclose(Vec3 point) {
  low = {std::min(low.x, point.x), std::min(low.y, point.y), std::min(low.z, point.z)};
  high = {std::max(high.x, point.x), std::max(high.y, point.y), std::max(high.z, point.z)};
}

Frame Frame::from_euler(Vec3 origin, Vec3 degrees, double scale) {
  const Vec3 c{std::cos(radians(degrees.x)), std::cos(radians(degrees.y)), std::cos(radians(degrees.z))};
  const Vec3 s{std::sin(radians(degrees.x)), std::sin(radians(degrees.y)), std::sin(radians(degrees.z))};
  const Frame about_x{origin, {{{1, 0, 0}, {0, c.x, s.x}, {0, -s.x, c.x}}}, scale};
  const Frame about_y{{}, {{{c.y, 0, -s.y}, {0, 1, 0}, {s.y, 0, c.y}}}};
  const Frame about_z{{}, {{{c.z, s.z, 0}, {-s.z, c.z, 0}, {0, 0, 1}}}};
  return about_x.nest(about_y).nest(about_z);
}

Frame Frame::between(Vec3 from, Vec3 to) {
  const Vec3 middle = (from + to) * 0.5;
  const Vec3 up = (to - from) * (1 / length(to - from));
  if (up.y < -1 + 1e-9) return from_euler(middle, {0, 0, 180});
  const double k = 1 / (1 + up.y);
  return {middle,
          {{{1 - k * up.x * up.x, -up.x, -k * up.x * up.z}, up, {-k * up.x * up.z, -up.z, 1 - k * up.z * up.z}}}};
}

Frame Frame::nest(const Frame& inner) const {
  return {
      apply(inner.origin), {rotate(inner.axes[0]), rotate(inner.axes[1]), rotate(inner.axes[2])}, scale * inner.scale};
}

std::array<Vec3, 8> Frame::corners(Vec3 center, Vec3 size) const {
  std::array<Vec3, 8> result;
  for (unsigned i = 0; i < result.size(); ++i) {
    const auto side = [i](unsigned bit) { return (i & bit) != 0 ? 0.5 : -0.5; };
    result[i] = apply(center + Vec3{size.x * side(1), size.y * side(2), size.z * side(4)});
  }
  return result;
}

}  // namespace world_npc::dream
