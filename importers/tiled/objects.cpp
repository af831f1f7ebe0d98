#include "importers/tiled/objects.h"

#include "importers/tiled/shapes.h"

namespace world_npc::tiled {

Polygon Object::on_map(Polygon corners) const {
  if (tile) {
    const Point anchor{size.x * tile->tileset->anchor.x, size.y * tile->tileset->anchor.y};
    for (Point& corner : corners) corner = corner - anchor;
  }
  return placed(std::move(corners), position, rotation);
}

Polygon Object::outline() const { return on_map(tile ? tile->outline(size) : shape_of(shape, size)); }

std::vector<Polygon> Object::walls(Point cell) const {
  std::vector<Polygon> walls = tile ? tile->walls(size, cell) : std::vector<Polygon>{shape_of(shape, size)};
  std::erase_if(walls, [](const Polygon& wall) { return wall.size() < 3; });
  for (Polygon& wall : walls) wall = on_map(std::move(wall));
  return walls;
}

Result<Object, Diagnostic> read_object(const Json& json, Point offset, Assets& assets) {
  const auto found = assets.template_of(json);
  if (!found) return fail(found.error());
  const Template& base = **found;
  const auto holder = [&](bool is_overridden) -> const Json& { return is_overridden ? json : base.object; };

  Object object{.json = json,
                .name = holder(!json["name"].text().empty())["name"].text(),
                .class_name = class_of(holder(!class_of(json).empty())),
                .own = assets.project().read(json["properties"]).over(base.properties),
                .shape = holder(names_its_shape(json)),
                .tile = assets.tiles().find(static_cast<std::uint32_t>(json["gid"].integer())),
                .position = offset + point_of(json, "x", "y"),
                .size = point_of(holder(point_of(json, "width", "height") != Point{}), "width", "height"),
                .rotation = holder(json["rotation"].exists())["rotation"].number()};
  if (!object.tile) object.tile = base.tile;
  object.properties = object.own;
  if (object.tile) {
    const Tile& tile = *object.tile->tile;
    if (object.class_name.empty()) object.class_name = tile.class_name;
    if (object.size.x == 0) object.size.x = tile.size.x;
    if (object.size.y == 0) object.size.y = tile.size.y;
    object.properties = object.properties.over(tile.properties);
  }
  object.properties = object.properties.over(assets.project().defaults_of(object.class_name));
  return object;
}

}  // namespace world_npc::tiled
