#pragma once

#include <vector>

#include "base/geometry.h"

namespace world_npc::dream {

// A flat piece of the ground: a polygon, or a disc.
class Patch {
 public:
  // Lengths that differ by less than this count as equal, so that what only touches does not overlap.
  static constexpr double kRounding = 1e-6;

  // `outline` is not empty.
  explicit Patch(std::vector<Point> outline, double radius = 0);
  [[nodiscard]] static Patch disc(Point center, double radius) { return Patch({center}, radius); }
  // A rectangle whose middle line runs between the points.
  [[nodiscard]] static Patch strip(Point from, Point to, double half_width);

  [[nodiscard]] const std::vector<Point>& outline() const { return outline_; }
  [[nodiscard]] double radius() const { return radius_; }

  // A quick test by boxes. If it is false, the line stays more than `margin` away.
  [[nodiscard]] bool may_be_near(Point from, Point to, double margin) const;
  // From the line, which may be one point. It is 0 or less if they meet.
  [[nodiscard]] double gap(Point from, Point to) const;
  [[nodiscard]] bool contains(Point point) const;
  // Adds each fraction of the line at which it may enter or leave.
  void add_cuts(Point from, Point to, std::vector<double>& cuts) const;

  friend bool operator==(const Patch&, const Patch&) = default;

 private:
  std::vector<Point> outline_;
  double radius_;
  Point low_;
  Point high_;
};

}  // namespace world_npc::dream
