#pragma once

#include "base/json.h"
#include "config/tiled/tiled_map.h"

namespace world_npc::tiled {

// `properties` is a list, or in files from before Tiled 1.2 an object.
[[nodiscard]] Properties read_properties(const Json& properties);

// The object's shape on the map: one corner for a point. An ellipse gives a polygon that holds it.
[[nodiscard]] Polygon outline_of(const Json& object, Point offset);

// Nullopt unless its class is one of ours.
[[nodiscard]] std::optional<Mark> read_mark(const Json& object, Point offset);

}  // namespace world_npc::tiled
