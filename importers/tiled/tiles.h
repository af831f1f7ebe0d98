#pragma once

#include <memory>

#include "importers/tiled/project.h"
#include "worldgraph/graph.h"

namespace world_npc::tiled {

struct Tile {
  std::string class_name;
  Properties properties;        // Without its class's.
  Point size;                   // Of its image.
  std::vector<Polygon> shapes;  // From Tiled's collision editor, in its image's pixels.
};

struct Tileset {
  Tile plain;  // Stands for each tile that the file says nothing of.
  std::map<std::uint32_t, Tile> tiles;
  Point offset;
  Point anchor{0, 1};  // The part of a tile object's width and height that lies before its position.
  bool fits_cell = false;
  bool keeps_aspect = false;
};

// `cell` is the size of the map's grid, which serves a tileset that gives no size.
[[nodiscard]] Tileset read_tileset(const Json& json, const Project& project, Point cell);

// A tile as a layer or an object uses it: perhaps flipped, and drawn into a box whose top left corner is at zero.
struct UsedTile {
  const Tileset* tileset = nullptr;
  const Tile* tile = nullptr;
  std::uint32_t flips = 0;

  // The tileset's offset, which is scaled with the image.
  [[nodiscard]] Point shift(Point box) const;
  [[nodiscard]] Polygon outline(Point box) const;
  // A tile of up to one cell is a wall as a whole. A larger one, such as a tree, is so only in its shapes, if any.
  [[nodiscard]] std::vector<Polygon> walls(Point box, Point cell) const;

 private:
  [[nodiscard]] Point scale(Point box) const;
  [[nodiscard]] Polygon drawn(Polygon corners, Point box) const;
};

[[nodiscard]] inline bool is_larger(Point box, Point cell) { return box.x > cell.x || box.y > cell.y; }

// The tile ids of a map or a template.
class TileIds {
 public:
  // `unknown` serves the ids that no tileset has.
  explicit TileIds(std::shared_ptr<const Tileset> unknown) : tilesets_{{0, std::move(unknown)}} {}

  void add(std::uint32_t first_id, std::shared_ptr<const Tileset> tileset) { tilesets_[first_id] = std::move(tileset); }
  // Nullopt for an empty cell. It points into the tileset.
  [[nodiscard]] std::optional<UsedTile> find(std::uint32_t id_and_flips) const;

 private:
  std::map<std::uint32_t, std::shared_ptr<const Tileset>> tilesets_;
};

}  // namespace world_npc::tiled
