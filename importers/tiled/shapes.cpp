#include "importers/tiled/shapes.h"

#include <algorithm>
#include <numbers>

#include "base/json_fields.h"
#include "importers/tiled/tmx.h"

namespace world_npc::tiled {
namespace {

constexpr int kCurveCorners = 16;
constexpr double kCurveStep = 2 * std::numbers::pi / kCurveCorners;

Point turned(Point point, double radians) {
  return {point.x * std::cos(radians) - point.y * std::sin(radians),
          point.x * std::sin(radians) + point.y * std::cos(radians)};
}

// A corner of the polygon round a circle of radius 1.
Point curve_corner(double steps) { return turned({1 / std::cos(kCurveStep / 2), 0}, kCurveStep * steps); }

Polygon ellipse(Point size) {
  Polygon corners;
  for (int i = 0; i < kCurveCorners; ++i) {
    const Point unit = curve_corner(i);
    corners.push_back({size.x * (1 + unit.x) / 2, size.y * (1 + unit.y) / 2});
  }
  return corners;
}

Polygon capsule(Point size) {
  const double radius = std::min(size.x, size.y) / 2;
  Polygon corners;
  for (int i = 0; i < kCurveCorners; ++i) {
    const Point unit = curve_corner(i + 0.5);
    corners.push_back(Point{unit.x > 0 ? size.x - radius : radius, unit.y > 0 ? size.y - radius : radius} +
                      unit * radius);
  }
  return corners;
}

}  // namespace

Polygon rectangle(Point low, Point high) { return {low, {high.x, low.y}, high, {low.x, high.y}}; }

Point middle_of(const Polygon& corners) {
  Point middle;
  for (const Point corner : corners) middle = middle + corner * (1.0 / static_cast<double>(corners.size()));
  return middle;
}

bool is_text(const Json& object) { return object["text"].is_object() || object["text"].boolean(); }

bool names_its_shape(const Json& object) {
  return object["polygon"].exists() || object["polyline"].exists() || object["ellipse"].boolean() ||
         object["capsule"].boolean() || object["point"].boolean() || is_text(object);
}

Polygon shape_of(const Json& object, Point size) {
  Polygon corners;
  for (const Json& corner : object[object["polyline"].exists() ? "polyline" : "polygon"])
    corners.push_back(point_of(corner, "x", "y"));
  // A line is a polygon that comes back the way it went.
  if (object["polyline"].exists() || corners.size() == 2) {
    const Polygon there = corners;
    corners.insert(corners.end(), there.rbegin(), there.rend());
  }
  if (!corners.empty()) return corners;
  if (size == Point{} || object["point"].boolean()) return {Point{}};
  if (object["ellipse"].boolean()) return ellipse(size);
  return object["capsule"].boolean() ? capsule(size) : rectangle({}, size);
}

Polygon placed(Polygon corners, Point position, double degrees) {
  for (Point& corner : corners) {
    const Point at = position + turned(corner, degrees * std::numbers::pi / 180);
    // Adding zero turns -0 into 0.
    corner = {std::round(at.x * 100) / 100 + 0.0, std::round(at.y * 100) / 100 + 0.0};
  }
  return corners;
}

Result<void, Diagnostic> check_range(const Polygon& corners, const Json& element) {
  const auto is_near = [](Point at) { return std::abs(at.x) <= kMaxCoordinate && std::abs(at.y) <= kMaxCoordinate; };
  if (std::ranges::all_of(corners, is_near)) return {};
  return fail(error_at(element, "this lies over 1,000,000,000 pixels out", "check its position, size and offsets"));
}

}  // namespace world_npc::tiled
