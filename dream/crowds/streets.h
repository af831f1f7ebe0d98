#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "dream/scene.h"

// The geometry of streets' center lines.
namespace world_npc::dream {

struct Station {
  Point at;
  Point ahead;  // Of unit length.
};

// `length` is from the street's first point, and is clamped to the street.
[[nodiscard]] Station station_at(const Street& street, double length);
// How far along the street its nearest point is.
[[nodiscard]] double project(const Street& street, Point point);

// Where a street turns, or ends at the end of just one other.
struct Bend {
  const Street* street = nullptr;
  Point at;
  Point in;  // Of unit length, as is `out`.
  Point out;
};
[[nodiscard]] std::vector<Bend> bends_of(std::span<const Street> streets);

// A way over a roadway, from the back of one sidewalk to the back of the other.
struct Zebra {
  const Street* street = nullptr;
  Station middle;
  double width = 0;
};
// One, or at a junction one on each arm.
[[nodiscard]] std::vector<Zebra> zebras_of(const Crossing& crossing, std::span<const Street> streets);

// These are never negative, whatever a carried field held. Each is from the center line.
[[nodiscard]] inline double kerb_of(const Street& street) { return std::max(0.0, street.width / 2); }
[[nodiscard]] inline double back_of(const Street& street) { return kerb_of(street) + std::max(0.0, street.sidewalk); }
[[nodiscard]] inline double walkway_of(const Street& street) { return (kerb_of(street) + back_of(street)) / 2; }

}  // namespace world_npc::dream
