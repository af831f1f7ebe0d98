#pragma once

#include "base/json.h"
#include "worldgraph/graph.h"

namespace world_npc::tiled {

[[nodiscard]] inline Point point_of(const Json& json, std::string_view x, std::string_view y) {
  return {json[x].number(), json[y].number()};
}

[[nodiscard]] Polygon rectangle(Point low, Point high);
[[nodiscard]] Point middle_of(const Polygon& corners);

// False for a rectangle or a tile, which no key marks.
[[nodiscard]] bool names_its_shape(const Json& object);
[[nodiscard]] bool is_text(const Json& object);

// The shape that `object` names, at this size and with the object's position at zero. A point has one corner, and a
// curve gives a polygon that holds it.
[[nodiscard]] Polygon shape_of(const Json& object, Point size);

// Turned clockwise about zero, moved to `position`, and rounded to a hundredth of a pixel.
[[nodiscard]] Polygon placed(Polygon corners, Point position, double degrees = 0);

// An error at `element` if a corner is further out than a world allows.
[[nodiscard]] Result<void, Diagnostic> check_range(const Polygon& corners, const Json& element);

}  // namespace world_npc::tiled
