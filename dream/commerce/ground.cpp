#include "dream/commerce/ground.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "dream/collider.h"

namespace world_npc::dream {
namespace {

// Patches that only touch still count as joined.
constexpr double kSeam = 0.05;
// Walkers keep this far in from a corner that they turn at, where there is room.
constexpr double kCornerRoom = 6;
constexpr double kEverywhere = 4e6;
// Streets are carried, so no budget bounds them, and joining patches costs the square of their number.
constexpr std::size_t kMaxStreetPatches = 3072;  // Three to a stretch.
constexpr std::size_t kMaxCrossings = 1024;
constexpr std::size_t kMaxJoints = 4096;

// Beside the line from `from` to `to`, between two distances from it.
std::array<Point, 4> strip(Point from, Point to, double near, double far) {
  const Point side = across(direction_of(to - from));
  return {from + side * near, to + side * near, to + side * far, from + side * far};
}

Point middle_of(std::span<const Point> corners) {
  Point sum;
  for (const Point corner : corners) sum = sum + corner;
  return sum * (1.0 / static_cast<double>(corners.size()));
}

Point towards(Point from, Point to, double most) {
  return from + direction_of(to - from) * std::min(most, distance(from, to));
}

// How far an edge that is 1 from the center line must run on, to meet the next round a bend.
double mitre(Point before, Point corner, Point after) {
  const Point in = direction_of(corner - before);
  const Point out = direction_of(after - corner);
  return dot(in, out) <= 0 ? 1 : std::abs(cross(in, out)) / (1 + dot(in, out));
}

}  // namespace

Ground::Patch::Patch(Kind what, std::span<const Point> outline)
    : kind(what), corners(outline.begin(), outline.end()), middle(middle_of(outline)) {
  for (std::size_t i = 0; i < corners.size(); ++i) {
    reach = std::max(reach, distance(middle, corners[i]) + 2 * kSeam);
    Point inward = across(direction_of(corners[(i + 1) % corners.size()] - corners[i], {}));
    if (dot(inward, middle - corners[i]) < 0) inward = inward * -1;
    if (inward != Point{}) sides.push_back({inward, dot(inward, corners[i])});
  }
}

bool Ground::Patch::contains(Point point, double margin) const {
  return std::ranges::all_of(sides, [&](const Side& side) { return side.depth(point) >= -margin; });
}

Ground::Ground(const Scene& scene, const Grounds& names) {
  if (!names.empty() && std::ranges::all_of(names, [&](const std::string& name) { return add_named(scene, name); })) {
    for (const Street& street : scene.streets) add_street(street);
    for (const Crossing& crossing : scene.crossings | std::views::take(kMaxCrossings))
      add_crossing(crossing, scene.streets[crossing.street]);
  } else {
    patches_ = {{Patch::Kind::own, strip({-kEverywhere, 0}, {kEverywhere, 0}, -kEverywhere, kEverywhere)}};
  }
  for (std::size_t i = 0, joints = 0; i < patches_.size(); ++i) {
    for (std::size_t j = 0; j < i && joints < kMaxJoints; ++j) joints += add_gates(patches_[i], patches_[j]) ? 1 : 0;
  }
  for (const Collider& solid : scene.colliders) solids_.push_back(&solid);
}

bool Ground::add_named(const Scene& scene, const std::string& name) {
  if (const auto surface = index_of(scene.surfaces, name)) {
    patches_.emplace_back(Patch::Kind::own, scene.surfaces[*surface].points);
    return true;
  }
  const auto building = index_of(scene.placements, name);
  if (!building) return false;
  const Placement& placement = scene.placements[*building];
  Box bounds;
  for (const auto& corners : scene.objects[placement.object].parts) {
    for (const Vec3 corner : corners) bounds.enclose(corner);
  }
  const auto at = [&](double x, double z) { return to_world(placement, {x, 0, z}); };
  const auto [low, high] = bounds;
  patches_.emplace_back(Patch::Kind::own,
                        std::array{at(low.x, low.z), at(high.x, low.z), at(high.x, high.z), at(low.x, high.z)});
  return true;
}

void Ground::add_street(const Street& street) {
  if (street.width <= 0) return;
  const double kerb = street.width / 2;
  const double edge = kerb + street.sidewalk;
  const std::vector<Point>& points = street.points;
  for (std::size_t i = 1; i < points.size() && patches_.size() < kMaxStreetPatches; ++i) {
    if (distance(points[i - 1], points[i]) < 1) continue;
    patches_.emplace_back(Patch::Kind::roadway, strip(points[i - 1], points[i], -kerb, kerb));
    if (street.sidewalk <= 0) continue;
    const Point ahead = direction_of(points[i] - points[i - 1]) * edge;
    const Point from = points[i - 1] - ahead * (i > 1 ? mitre(points[i - 2], points[i - 1], points[i]) : 0);
    const Point to = points[i] + ahead * (i + 1 < points.size() ? mitre(points[i - 1], points[i], points[i + 1]) : 0);
    patches_.emplace_back(Patch::Kind::sidewalk, strip(from, to, kerb, edge));
    patches_.emplace_back(Patch::Kind::sidewalk, strip(from, to, -edge, -kerb));
  }
}

void Ground::add_crossing(const Crossing& crossing, const Street& street) {
  if (crossing.width <= 0 || street.width <= 0) return;
  const auto gap = [&](std::size_t i) {
    return distance_to_segment(crossing.at, street.points[i - 1], street.points[i]);
  };
  std::size_t nearest = 1;
  for (std::size_t i = 2; i < street.points.size(); ++i) nearest = gap(i) < gap(nearest) ? i : nearest;
  const Point start = street.points[nearest - 1];
  const Point ahead = direction_of(street.points[nearest] - start);
  const Point middle = start + ahead * dot(crossing.at - start, ahead);
  const Point half = ahead * (crossing.width / 2);
  const double edge = street.width / 2 + std::max(0.0, street.sidewalk);
  patches_.emplace_back(Patch::Kind::crossing, strip(middle - half, middle + half, -edge, edge));
}

bool Ground::add_gates(const Patch& a, const Patch& b) {
  if (a.kind == Patch::Kind::roadway || b.kind == Patch::Kind::roadway ||
      distance(a.middle, b.middle) > a.reach + b.reach)
    return false;
  std::vector<Point> overlap = a.corners;
  for (const Patch::Side& side : b.sides) {
    std::vector<Point> kept;
    for (std::size_t i = 0; i < overlap.size(); ++i) {
      const Point next = overlap[(i + 1) % overlap.size()];
      const double here = side.depth(overlap[i]) + kSeam / 4;
      const double there = side.depth(next) + kSeam / 4;
      if (here >= 0) kept.push_back(overlap[i]);
      if ((here >= 0) != (there >= 0)) kept.push_back(overlap[i] + (next - overlap[i]) * (here / (here - there)));
    }
    overlap = std::move(kept);
  }
  if (overlap.empty()) return false;
  const Point middle = middle_of(overlap);
  for (Point& corner : overlap) corner = towards(corner, middle, kCornerRoom);
  overlap.push_back(middle);
  std::ranges::copy_if(overlap, std::back_inserter(gates_), [this](Point gate) { return contains(gate); });
  return true;
}

// A sidewalk ends where another street's roadway runs over it.
bool Ground::contains(Point point) const {
  bool on_sidewalk = false;
  bool on_roadway = false;
  for (const Patch& patch : patches_) {
    if (!patch.contains(point, patch.kind == Patch::Kind::roadway ? -2 * kSeam : kSeam)) continue;
    if (patch.kind == Patch::Kind::own || patch.kind == Patch::Kind::crossing) return true;
    (patch.kind == Patch::Kind::sidewalk ? on_sidewalk : on_roadway) = true;
  }
  return on_sidewalk && !on_roadway;
}

// Between two of the places where the line enters or leaves a patch, one point speaks for all.
bool Ground::contains(Point from, Point to) const {
  std::vector<double> cuts{0, 1};
  for (const Patch& patch : patches_) {
    if (distance_to_segment(patch.middle, from, to) > patch.reach) continue;
    for (const Patch::Side& side : patch.sides) {
      const double here = side.depth(from);
      const double there = side.depth(to);
      if ((here < 0) != (there < 0)) cuts.push_back(here / (here - there));
    }
  }
  std::ranges::sort(cuts);
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    if (!contains(from + (to - from) * ((cuts[i - 1] + cuts[i]) / 2))) return false;
  }
  return true;
}

bool Ground::serves(Point point, double reach) const {
  return std::ranges::any_of(patches_, [&](const Patch& patch) {
    return patch.kind == Patch::Kind::own && segment_to_polygon_distance(point, point, patch.corners) <= reach;
  });
}

bool Ground::is_free(Point point, const Body& body) const {
  return std::ranges::none_of(solids_, [&](const Collider* solid) {
    return solid->bottom < body.height && comes_within(*solid, point, point, body.radius);
  });
}

Point Ground::nearest_to(Point point) const {
  if (contains(point)) return point;
  Point nearest = patches_[0].middle;
  for (const Patch& patch : patches_) {
    for (std::size_t i = 0; patch.kind != Patch::Kind::roadway && i < patch.corners.size(); ++i) {
      const Point corner = patch.corners[i];
      const Point next = patch.corners[(i + 1) % patch.corners.size()];
      const Point edge = towards(corner, next, std::max(0.0, dot(point - corner, direction_of(next - corner))));
      if (distance(point, edge) < distance(point, nearest) && contains(edge)) nearest = edge;
    }
  }
  return nearest;
}

}  // namespace world_npc::dream
