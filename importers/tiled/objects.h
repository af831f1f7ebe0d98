#pragma once

#include "importers/tiled/assets.h"

namespace world_npc::tiled {

// An object on a map, with what it inherits. It points into the Assets that it was read through.
struct Object {
  Json json;
  std::string_view name;
  std::string_view class_name;
  Properties own;         // Its template's too.
  Properties properties;  // Those, over its tile's, over its class's.
  Json shape;             // The object that names its shape: itself or its template's.
  std::optional<UsedTile> tile;
  Point position;  // On the map.
  Point size;
  double rotation = 0;

  // Both are on the map. A point has one corner, and makes no wall.
  [[nodiscard]] Polygon outline() const;
  [[nodiscard]] std::vector<Polygon> walls(Point cell) const;

 private:
  [[nodiscard]] Polygon on_map(Polygon corners) const;
};

// `offset` is that of its layer.
[[nodiscard]] Result<Object, Diagnostic> read_object(const Json& json, Point offset, Assets& assets);

}  // namespace world_npc::tiled
