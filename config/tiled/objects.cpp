#include "config/tiled/objects.h"

#include <numbers>

#include "base/text.h"

namespace world_npc::tiled {
namespace {

constexpr int kEllipseCorners = 16;

Point turned(Point point, double radians) {
  return {point.x * std::cos(radians) - point.y * std::sin(radians),
          point.x * std::sin(radians) + point.y * std::cos(radians)};
}

Polygon own_shape(const Json& object) {
  Polygon corners;
  for (const Json& corner : object[object["polyline"].exists() ? "polyline" : "polygon"])
    corners.push_back({corner["x"].number(), corner["y"].number()});
  // A line is a polygon that comes back the way it went.
  if (object["polyline"].exists()) {
    const Polygon there = corners;
    corners.insert(corners.end(), there.rbegin(), there.rend());
  }
  if (!corners.empty()) return corners;

  const Point size{object["width"].number(), object["height"].number()};
  if (size == Point{}) return {Point{}};
  if (object["ellipse"].boolean()) {
    const double step = 2 * std::numbers::pi / kEllipseCorners;
    for (int i = 0; i < kEllipseCorners; ++i) {
      const Point unit = turned({1 / std::cos(step / 2), 0}, step * i);
      corners.push_back({size.x * (1 + unit.x) / 2, size.y * (1 + unit.y) / 2});
    }
    return corners;
  }
  const double top = object["gid"].exists() ? -size.y : 0;  // A tile object stands on its position.
  return {{0, top}, {size.x, top}, {size.x, top + size.y}, {0, top + size.y}};
}

}  // namespace

Properties read_properties(const Json& properties) {
  Properties read;
  for (const Json& entry : properties) {
    const Json value = properties.is_array() ? entry["value"] : entry;
    const std::string_view name = properties.is_array() ? entry["name"].text() : entry.key();
    read[ascii_lower(trim(name))] = value.is_string() ? std::string(trim(value.text())) : value.dump();
  }
  return read;
}

Polygon outline_of(const Json& object, Point offset) {
  Polygon corners = own_shape(object);
  for (Point& corner : corners) {
    const Point at = offset + Point{object["x"].number(), object["y"].number()} +
                     turned(corner, object["rotation"].number() * std::numbers::pi / 180);
    corner = {std::round(at.x * 100) / 100, std::round(at.y * 100) / 100};
  }
  return corners;
}

std::optional<Mark> read_mark(const Json& object, Point offset) {
  // Tiled 1.9 alone called it "class".
  const std::string kind = ascii_lower(trim(object[object["type"].text().empty() ? "class" : "type"].text()));
  Mark mark{.name = one_line(object["name"].text())};
  if (kind == "door" || kind == "portal") {
    mark.kind = Mark::Kind::door;
  } else if (kind == "npc") {
    mark.kind = Mark::Kind::npc;
  } else if (kind != "place" && kind != "location") {
    return std::nullopt;
  }
  mark.outline = outline_of(object, offset);
  mark.properties = read_properties(object["properties"]);
  return mark;
}

}  // namespace world_npc::tiled
