#pragma once

#include <algorithm>
#include <cmath>
#include <span>

namespace world_npc {

// In pixels, y down.
struct Point {
  double x = 0;
  double y = 0;

  friend bool operator==(Point, Point) = default;
  friend Point operator+(Point a, Point b) { return {a.x + b.x, a.y + b.y}; }
  friend Point operator-(Point a, Point b) { return {a.x - b.x, a.y - b.y}; }
  friend Point operator*(Point a, double factor) { return {a.x * factor, a.y * factor}; }
};

[[nodiscard]] inline double dot(Point a, Point b) { return a.x * b.x + a.y * b.y; }
[[nodiscard]] inline double cross(Point a, Point b) { return a.x * b.y - a.y * b.x; }
[[nodiscard]] inline double distance(Point a, Point b) { return std::sqrt(dot(a - b, a - b)); }

// Its edges are part of it.
struct Box {
  Point low;
  Point high;

  friend bool operator==(const Box&, const Box&) = default;

  void include(Point point) {
    low = {std::min(low.x, point.x), std::min(low.y, point.y)};
    high = {std::max(high.x, point.x), std::max(high.y, point.y)};
  }
  [[nodiscard]] bool touches(const Box& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y && other.low.y <= high.y;
  }
};

[[nodiscard]] Point nearest_on_segment(Point point, Point from, Point to);
[[nodiscard]] double distance_to_segment(Point point, Point from, Point to);

// By the even-odd rule.
[[nodiscard]] bool polygon_contains(std::span<const Point> polygon, Point point);

// Zero when the segment crosses the polygon or lies inside it. `from` may equal `to`.
[[nodiscard]] double segment_to_polygon_distance(Point from, Point to, std::span<const Point> polygon);

[[nodiscard]] double path_length(std::span<const Point> path);

struct PathPosition {
  Point point;
  std::size_t leg = 0;  // The point lies between path[leg] and path[leg + 1].
};

// `fraction` is of the path's length, and is clamped to 0..1. `path` is not empty.
[[nodiscard]] PathPosition along_path(std::span<const Point> path, double fraction);

}  // namespace world_npc
