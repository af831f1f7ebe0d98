#include "importers/tiled/tiles.h"

#include <algorithm>

#include "base/json_fields.h"
#include "importers/tiled/shapes.h"

namespace world_npc::tiled {
namespace {

constexpr std::uint32_t kFlippedAcross = 0x80000000;
constexpr std::uint32_t kFlippedDown = 0x40000000;
constexpr std::uint32_t kFlippedDiagonally = 0x20000000;
constexpr std::uint32_t kIdBits = 0x0FFFFFFF;

Point size_or(const Json& json, std::string_view width, std::string_view height, Point otherwise) {
  const Point size = point_of(json, width, height);
  return size.x > 0 && size.y > 0 ? size : otherwise;
}

Point anchor_of(std::string_view alignment) {
  if (alignment.empty() || alignment == "unspecified") alignment = "bottomleft";
  const auto part = [](bool at_start, bool at_end) { return at_start || at_end ? static_cast<double>(at_end) : 0.5; };
  return {part(alignment.ends_with("left"), alignment.ends_with("right")),
          part(alignment.starts_with("top"), alignment.starts_with("bottom"))};
}

std::vector<Polygon> collision_shapes(const Json& group) {
  std::vector<Polygon> shapes;
  for (const Json& object : group["objects"]) {
    Polygon shape = shape_of(object, point_of(object, "width", "height"));
    if (shape.size() >= 3 && !is_text(object))
      shapes.push_back(placed(std::move(shape), point_of(object, "x", "y"), object["rotation"].number()));
  }
  return shapes;
}

}  // namespace

Tileset read_tileset(const Json& json, const Project& project, Point cell) {
  Tileset tileset{.plain = {.size = size_or(json, "tilewidth", "tileheight", cell)},
                  .offset = point_of(json["tileoffset"], "x", "y"),
                  .anchor = anchor_of(json["objectalignment"].text()),
                  .fits_cell = json["tilerendersize"].text() == "grid",
                  .keeps_aspect = json["fillmode"].text() == "preserve-aspect-fit"};
  const auto tile_of = [&](const Json& entry, bool is_keyed) -> Tile& {
    const double id = is_keyed ? parse_number(entry.key()).value_or(0) : entry["id"].number();
    return tileset.tiles.try_emplace(static_cast<std::uint32_t>(std::clamp<double>(id, 0, kIdBits)), tileset.plain)
        .first->second;
  };
  for (const Json& entry : json["tiles"]) {
    Tile& tile = tile_of(entry, json["tiles"].is_object());
    tile.class_name = class_of(entry);
    tile.properties = project.read(entry["properties"]);
    // In a collection of images, a tile has an image of its own, or a part of one.
    tile.size = size_or(entry, "width", "height", size_or(entry, "imagewidth", "imageheight", tile.size));
    tile.shapes = collision_shapes(entry["objectgroup"]);
  }
  // Before Tiled 1.2, a tile's id was its key, and its properties stood apart.
  for (const Json& entry : json["tileproperties"]) tile_of(entry, true).properties = project.read(entry);
  return tileset;
}

Point UsedTile::scale(Point box) const {
  const Point stretch{box.x / tile->size.x, box.y / tile->size.y};
  const double fit = std::min(stretch.x, stretch.y);
  return tileset->keeps_aspect ? Point{fit, fit} : stretch;
}

Point UsedTile::shift(Point box) const { return {tileset->offset.x * scale(box).x, tileset->offset.y * scale(box).y}; }

Polygon UsedTile::drawn(Polygon corners, Point box) const {
  const bool is_diagonal = (flips & kFlippedDiagonally) != 0;
  // A diagonal flip swaps the box's sides, and leaves its bottom left corner where it was.
  const Point middle = (is_diagonal ? Point{box.y / 2, box.y - box.x / 2} : box * 0.5) + shift(box);
  const Point factor = scale(box);
  for (Point& corner : corners) {
    Point at{(corner.x - tile->size.x / 2) * factor.x, (corner.y - tile->size.y / 2) * factor.y};
    if (is_diagonal) std::swap(at.x, at.y);
    if ((flips & kFlippedAcross) != 0) at.x = -at.x;
    if ((flips & kFlippedDown) != 0) at.y = -at.y;
    corner = middle + at;
  }
  return corners;
}

Polygon UsedTile::outline(Point box) const { return drawn(rectangle({}, tile->size), box); }

std::vector<Polygon> UsedTile::walls(Point box, Point cell) const {
  if (tile->shapes.empty() || !is_larger(box, cell)) return {outline(box)};
  std::vector<Polygon> shapes = tile->shapes;
  for (Polygon& shape : shapes) shape = drawn(std::move(shape), box);
  return shapes;
}

std::optional<UsedTile> TileIds::find(std::uint32_t id_and_flips) const {
  const std::uint32_t id = id_and_flips & kIdBits;
  if (id == 0) return std::nullopt;
  const auto& [first_id, tileset] = *std::prev(tilesets_.upper_bound(id));
  const auto tile = tileset->tiles.find(id - first_id);
  return UsedTile{tileset.get(), tile == tileset->tiles.end() ? &tileset->plain : &tile->second, id_and_flips - id};
}

}  // namespace world_npc::tiled
