#include "dream/crowds/lanes.h"

#include <algorithm>
#include <cmath>

#include "dream/collider.h"

namespace world_npc::dream {
namespace {

constexpr double kArcStep = 0.3;  // In radians. A chord then cuts in by 1% of the radius.
constexpr double kLatticeStep = 48;
constexpr double kMostLatticeLines = 12;  // Each way.

class Lanes {
 public:
  explicit Lanes(const Terrain& terrain) : terrain_(terrain) {}

  std::vector<Segment> all() {
    for (const Street& street : terrain_.scene().streets) add_sidewalks(street);
    for (const Bend& bend : terrain_.bends()) add_outer_arc(bend);
    for (const Zebra& zebra : terrain_.zebras()) {
      const Street& street = *zebra.street;
      const Point half = across(zebra.middle.ahead) * (walkway_of(street) + (street.sidewalk > 0 ? 0 : kLaneOverrun));
      add({zebra.middle.at - half, zebra.middle.at + half}, false);
    }
    for (const Site& site : terrain_.sites()) add_path(site);
    for (const Surface& surface : terrain_.scene().surfaces) {
      if (surface.walkable) add_lattice(surface.points);
    }
    return std::move(lanes_);
  }

 private:
  void add(Segment line, bool is_sidewalk) {
    for (const Segment part : terrain_.walkable_parts(line, is_sidewalk)) lanes_.push_back(part);
    terrain_.spend(lanes_.size());  // Each is to be tried against the others.
  }

  void add_sidewalks(const Street& street) {
    for (std::size_t i = 1; i < street.points.size() && street.sidewalk > 0; ++i) {
      const Point side = across(direction_of(street.points[i] - street.points[i - 1])) * walkway_of(street);
      for (const Point offset : {side * -1, side})
        add({street.points[i - 1] + offset, street.points[i] + offset}, true);
    }
  }

  // On the inside of a bend, the two lanes cross.
  void add_outer_arc(const Bend& bend) {
    if (bend.street->sidewalk <= 0) return;
    const double turn = std::atan2(cross(bend.in, bend.out), dot(bend.in, bend.out));
    const Point first = across(bend.in) * std::copysign(walkway_of(*bend.street), -turn);
    const auto turned = [&](double angle) {
      return bend.at + first * std::cos(angle) + across(first) * std::sin(angle);
    };
    const int steps = static_cast<int>(std::ceil(std::abs(turn) / kArcStep));
    for (int i = 0; i < steps; ++i) add({turned(turn * i / steps), turned(turn * (i + 1) / steps)}, true);
  }

  void add_path(const Site& site) {
    for (std::size_t i = 1; i < site.path.size() && site.width > 0; ++i) {
      const Point overrun = direction_of(site.path[i] - site.path[i - 1], {}) * kLaneOverrun;
      add({site.path[i - 1] - overrun * (i == 1), site.path[i] + overrun * (i + 1 == site.path.size())}, false);
    }
  }

  // It lies along the longest side, so that a narrow surface has a lane down its length.
  void add_lattice(const std::vector<Point>& outline) {
    Point longest;
    for (std::size_t i = 0; i < outline.size(); ++i) {
      const Point side = outline[(i + 1) % outline.size()] - outline[i];
      if (dot(side, side) > dot(longest, longest)) longest = side;
    }
    for (const Point ahead : {direction_of(longest), across(direction_of(longest))}) {
      const auto extent = [&](Point axis) {
        const auto [low, high] = std::ranges::minmax(outline, {}, [axis](Point corner) { return dot(corner, axis); });
        return std::pair(dot(low, axis), dot(high, axis));
      };
      const auto [start, end] = extent(ahead);
      const auto [left, right] = extent(across(ahead));
      const int lines = static_cast<int>(std::clamp(std::round((right - left) / kLatticeStep), 1.0, kMostLatticeLines));
      for (int i = 0; i < lines; ++i) {
        const Point offset = across(ahead) * (left + (right - left) * (i + 0.5) / lines);
        add({offset + ahead * (start - kLaneOverrun), offset + ahead * (end + kLaneOverrun)}, false);
      }
    }
  }

  const Terrain& terrain_;
  std::vector<Segment> lanes_;
};

}  // namespace

std::vector<Segment> lanes_of(const Terrain& terrain) { return Lanes(terrain).all(); }

}  // namespace world_npc::dream
