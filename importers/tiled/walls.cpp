#include "importers/tiled/walls.h"

#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include "base/json_fields.h"
#include "base/text.h"
#include "importers/tiled/marks.h"
#include "importers/tiled/obstacles.h"
#include "importers/tiled/shapes.h"
#include "importers/tiled/tile_data.h"
#include "importers/tiled/tmx.h"

namespace world_npc::tiled {
namespace {

using Names = std::vector<std::string>;

struct Rules {
  Names layers{"collision", "collisions", "collider", "colliders", "collision layer", "obstacles", "blocked", "solid"};
  Names properties{"collides", "collide", "collision", "collidable", "solid", "blocked", "wall"};
  bool marked_layers = true;
  bool marked_tiles = true;
  bool shaped_tiles = false;
};

class WallFinder {
 public:
  WallFinder(const Assets& assets, Point cell, Rules rules)
      : assets_(assets), cell_(cell), rules_(std::move(rules)), obstacles_(cell) {}

  Result<Walls, Diagnostic> find(std::span<const Layer> layers) {
    for (const Layer& layer : layers) {
      const bool all_walls = std::ranges::find_first_of(layer.names, rules_.layers) != layer.names.end() ||
                             (rules_.marked_layers && says_wall(layer.properties) == true);
      for (const Json& piece : layer.pieces) {
        if (const auto added = add_piece(layer, piece, all_walls); !added) return fail(added.error());
      }
      for (const Object& object : layer.objects) {
        if (const auto added = add_object(layer, object, all_walls); !added) return fail(added.error());
      }
    }
    return obstacles_.finish({}).map(
        [&](std::vector<Polygon> all) { return Walls{std::move(all), obstacles_.sources(), sources_}; });
  }

  [[nodiscard]] bool found_layer_or_tile() const { return found_layer_or_tile_; }

 private:
  // Nullopt if none of the wall properties is set either way.
  [[nodiscard]] std::optional<bool> says_wall(const Properties& properties) const {
    std::optional<bool> verdict;
    for (const std::string& name : rules_.properties) verdict = std::max(verdict, parse_switch(properties[name].text));
    return verdict;
  }

  [[nodiscard]] bool is_wall_tile(const Tile& tile, const Properties& properties) const {
    return rules_.marked_tiles && says_wall(properties).value_or(rules_.shaped_tiles && !tile.shapes.empty());
  }

  bool is_wall_tile(const Tile& tile) {
    const auto [known, is_new] = wall_tiles_.try_emplace(&tile);
    if (is_new)
      known->second = is_wall_tile(tile, tile.properties.over(assets_.project().defaults_of(tile.class_name)));
    return known->second;
  }

  void note_source(const Layer& layer, bool all_walls, std::string_view otherwise) {
    const std::string source = all_walls ? "the layer " + in_quotes(layer.json["name"].text()) : std::string(otherwise);
    if (std::ranges::count(sources_, source) == 0) sources_.push_back(source);
  }

  Result<void, Diagnostic> add_piece(const Layer& layer, const Json& piece, bool all_walls) {
    if (!all_walls && !rules_.marked_tiles) return {};
    const auto width = static_cast<std::size_t>(piece["width"].integer());
    const auto ids =
        decode_tiles(piece["data"], layer.json, width * static_cast<std::size_t>(piece["height"].integer()));
    if (!ids) {
      return fail(error_at(
          layer.json, fmt::format("the layer {} cannot be read: {}", in_quotes(layer.json["name"].text()), ids.error()),
          "save the map again from Tiled"));
    }
    const Point first = point_of(piece, "x", "y");
    bool found = false;
    for (std::size_t at = 0; at < ids->size(); ++at) {
      const auto tile = assets_.tiles().find((*ids)[at]);
      if (!tile || (!all_walls && !is_wall_tile(*tile->tile))) continue;
      found = found_layer_or_tile_ = true;
      const std::size_t row = at / width;
      const Point place = first + Point{static_cast<double>(at % width), static_cast<double>(row)};
      auto added = add_tile(*tile, layer.offset + Point{place.x * cell_.x, place.y * cell_.y}, layer.json);
      if (!added) return added;
    }
    if (found) note_source(layer, all_walls, "marked tiles");
    return {};
  }

  Result<void, Diagnostic> add_tile(const UsedTile& tile, Point cell_corner, const Json& source) {
    const Point box = tile.tileset->fits_cell ? cell_ : tile.tile->size;
    if (!is_larger(box, cell_)) return obstacles_.add_cell(cell_corner + tile.shift(box), source);
    // A large tile stands on its cell's bottom left corner.
    for (Polygon& wall : tile.walls(box, cell_)) {
      auto added = obstacles_.add(placed(std::move(wall), cell_corner + Point{0, cell_.y - box.y}), source);
      if (!added) return added;
    }
    return {};
  }

  Result<void, Diagnostic> add_object(const Layer& layer, const Object& object, bool all_walls) {
    all_walls = all_walls && !is_text(object.shape);
    const bool by_tile = object.tile && is_wall_tile(*object.tile->tile, object.properties);
    const bool by_property = says_wall(object.tile ? object.own : object.properties) == true;
    if (mark_kind(object) || !(all_walls || by_tile || by_property)) return {};
    for (Polygon& wall : object.walls(cell_)) {
      if (auto added = obstacles_.add(std::move(wall), object.json); !added) return added;
      found_layer_or_tile_ = found_layer_or_tile_ || all_walls || (by_tile && is_wall_tile(*object.tile->tile));
      note_source(layer, all_walls, "marked objects");
    }
    return {};
  }

  const Assets& assets_;
  Point cell_;
  Rules rules_;
  Obstacles obstacles_;
  std::unordered_map<const Tile*, bool> wall_tiles_;
  Names sources_;
  bool found_layer_or_tile_ = false;
};

}  // namespace

Result<Walls, Diagnostic> find_walls(std::span<const Layer> layers, const Assets& assets, Point cell,
                                     const WallNames& names) {
  Rules rules;
  const bool is_told = !names.layers.empty() || !names.property.empty();
  if (is_told) {
    rules.layers.clear();
    for (const std::string& name : names.layers) rules.layers.push_back(layer_key(name));
    if (!names.property.empty()) rules.properties = {ascii_lower(names.property)};
    rules.marked_layers = names.layers.empty();
    rules.marked_tiles = !names.property.empty();
  }
  WallFinder finder(assets, cell, rules);
  auto walls = finder.find(layers);
  if (!walls || is_told || finder.found_layer_or_tile()) return walls;
  // A layer called "Walls" is often only their picture, so it counts only when nothing says more.
  return WallFinder(assets, cell, {.layers = {"wall", "walls"}, .shaped_tiles = true}).find(layers);
}

}  // namespace world_npc::tiled
