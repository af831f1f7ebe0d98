#pragma once

#include <array>
#include <limits>
#include <numbers>

namespace world_npc::dream {

[[nodiscard]] constexpr double radians(double degrees) { return degrees * std::numbers::pi / 180; }

// A point of an object: y is up, the object faces +x, and z maps to the world's y.
struct Vec3 {
  double x = 0;
  double y = 0;
  double z = 0;

  friend bool operator==(Vec3, Vec3) = default;
  friend Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Vec3 operator*(Vec3 a, double factor) { return {a.x * factor, a.y * factor, a.z * factor}; }
};

[[nodiscard]] double length(Vec3 vector);

// Aligned with the axes. Empty until it has been given a point.
struct Box {
  static constexpr double kFar = std::numeric_limits<double>::infinity();
  Vec3 low{kFar, kFar, kFar};
  Vec3 high{-kFar, -kFar, -kFar};

  void enclose(Vec3 point);
  [[nodiscard]] bool empty() const { return low.x > high.x; }
  [[nodiscard]] Vec3 size() const { return high - low; }
  [[nodiscard]] Vec3 center() const { return (low + high) * 0.5; }
};

// Scales, rotates, then translates.
struct Frame {
  Vec3 origin;
  std::array<Vec3, 3> axes{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};  // Of unit length.
  double scale = 1;

  // `degrees` are Euler angles in the order XYZ.
  [[nodiscard]] static Frame from_euler(Vec3 origin, Vec3 degrees, double scale = 1);
  // Midway between two distinct points, with y running from one to the other by the shortest rotation.
  [[nodiscard]] static Frame between(Vec3 from, Vec3 to);

  [[nodiscard]] Vec3 rotate(Vec3 v) const { return axes[0] * v.x + axes[1] * v.y + axes[2] * v.z; }
  [[nodiscard]] Vec3 apply(Vec3 point) const { return origin + rotate(point * scale); }
  // `inner`, given in this frame, as seen from outside it.
  [[nodiscard]] Frame nest(const Frame& inner) const;
  [[nodiscard]] std::array<Vec3, 8> corners(Vec3 center, Vec3 size) const;
};

}  // namespace world_npc::dream
