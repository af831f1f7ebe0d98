#include "base/geometry.h"

#include <algorithm>
#include <limits>

namespace world_npc {
namespace {

bool segments_cross(Point a, Point b, Point c, Point d) {
  return cross(b - a, c - a) * cross(b - a, d - a) < 0 && cross(d - c, a - c) * cross(d - c, b - c) < 0;
}

}  // namespace

Point nearest_on_segment(Point point, Point from, Point to) {
  const Point along = to - from;
  const double squared = dot(along, along);
  const double fraction = squared == 0 ? 0 : std::clamp(dot(point - from, along) / squared, 0.0, 1.0);
  return from + along * fraction;
}

double distance_to_segment(Point point, Point from, Point to) {
  return distance(point, nearest_on_segment(point, from, to));
}

bool polygon_contains(std::span<const Point> polygon, Point point) {
  bool inside = false;
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Point a = polygon[i];
    const Point b = polygon[(i + 1) % polygon.size()];
    if ((a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)) {
      inside = !inside;
    }
  }
  return inside;
}

double segment_to_polygon_distance(Point from, Point to, std::span<const Point> polygon) {
  if (polygon_contains(polygon, from)) return 0;
  double nearest = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < polygon.size(); ++i) {
    const Point a = polygon[i];
    const Point b = polygon[(i + 1) % polygon.size()];
    if (segments_cross(from, to, a, b)) return 0;
    nearest = std::min(
        {nearest, distance_to_segment(a, from, to), distance_to_segment(from, a, b), distance_to_segment(to, a, b)});
  }
  return nearest;
}

double path_length(std::span<const Point> path) {
  double length = 0;
  for (std::size_t i = 1; i < path.size(); ++i) length += distance(path[i - 1], path[i]);
  return length;
}

PathPosition along_path(std::span<const Point> path, double fraction) {
  if (fraction < 1) {
    double left = path_length(path) * std::max(fraction, 0.0);
    for (std::size_t leg = 0; leg + 1 < path.size(); ++leg) {
      const double length = distance(path[leg], path[leg + 1]);
      if (left < length) return {path[leg] + (path[leg + 1] - path[leg]) * (left / length), leg};
      left -= length;
    }
  }
  return {path.back(), path.size() < 2 ? 0 : path.size() - 2};
}

}  // namespace world_npc
