#include "importers/tiled/tiled_map.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/json_fields.h"
#include "base/text.h"
#include "importers/tiled/marks.h"
#include "importers/tiled/shapes.h"
#include "importers/tiled/tmx.h"
#include "importers/tiled/walls.h"

namespace world_npc::tiled {
namespace {

constexpr double kMaxTileSide = 4096;
constexpr std::size_t kMaxTilesets = 4096;

Diagnostic wrong_size(const Json& root) {
  return error_at(root, "a map needs 1 to 1,048,576 tiles, of 1 to 4,096 pixels a side", "split it into several maps");
}

Result<void, Diagnostic> check_kind(const Json& root) {
  if (!root["layers"].is_array())
    return fail(error_at({}, "this is not a Tiled map", "give a .tmx, .tmj or .json map"));
  if (const std::string_view orientation = root["orientation"].text();
      orientation != "orthogonal" && !orientation.empty()) {
    return fail(
        error_at(root, fmt::format("{} maps cannot be imported", one_line(orientation)), "only orthogonal ones can"));
  }
  for (const std::string_view key : {"width", "height", "tilewidth", "tileheight"}) {
    if (root[key].exists() && !root[key].is_number())
      return fail(error_at(root, fmt::format("the map's {} is not a number", key), "save the map again from Tiled"));
  }
  const Point tile = point_of(root, "tilewidth", "tileheight");
  const Point size = point_of(root, "width", "height");
  if (std::min(tile.x, tile.y) < 1 || std::max(tile.x, tile.y) > kMaxTileSide ||
      (!is_endless(root) && size.x * size.y > kMaxTiles))
    return fail(wrong_size(root));
  if (root["tilesets"].size() > kMaxTilesets)
    return fail(error_at(root, "the map has over 4,096 tilesets", "split it into several maps"));
  return {};
}

// The ground that NPCs may walk on. An endless map reaches as far as its tiles and its marks.
Result<void, Diagnostic> set_frame(TiledMap& map, const Json& root, std::span<const Layer> layers) {
  Point low{kMaxCoordinate, kMaxCoordinate};  // In tiles.
  Point high = low * -1;
  const auto cover = [&](Point tile) {
    low = {std::min(low.x, std::floor(tile.x)), std::min(low.y, std::floor(tile.y))};
    high = {std::max(high.x, std::ceil(tile.x)), std::max(high.y, std::ceil(tile.y))};
  };
  const auto in_tiles = [&](Point pixels) { return Point{pixels.x / map.tile.x, pixels.y / map.tile.y}; };
  for (const Layer& layer : layers) {
    for (const Json& chunk : layer.json["chunks"]) {
      const Point corner = point_of(chunk, "x", "y") + in_tiles(layer.offset);
      cover(corner);
      cover(corner + point_of(chunk, "width", "height"));
    }
  }
  if (low.x >= high.x) {
    low = {};
    high = point_of(root, "width", "height");
  }
  for (const Mark& mark : is_endless(root) ? std::span(map.marks) : std::span<Mark>()) {
    for (const Point corner : mark.outline) {
      const Point at = in_tiles(corner);
      if (at.x >= low.x && at.y >= low.y && at.x <= high.x && at.y <= high.y) continue;
      // With room to stand round it.
      cover(at - Point{1, 1});
      cover(at + Point{1, 1});
    }
  }
  const Point size = high - low;
  if (std::min(size.x, size.y) < 1 || size.x * size.y > kMaxTiles) return fail(wrong_size(root));
  map.origin = {low.x * map.tile.x, low.y * map.tile.y};
  map.columns = static_cast<int>(size.x);
  map.rows = static_cast<int>(size.y);
  return {};
}

// Fails if the walls can only have been in a tileset that is missing.
Result<void, Diagnostic> warn_of_lost_walls(const TiledMap& map, std::span<const Layer> layers, const Assets& assets,
                                            const WallNames& names, Diagnostics& warnings) {
  const auto warn = [&](Diagnostic problem) {
    problem.severity = Severity::warning;
    problem.file = map.file;
    warnings.push_back(std::move(problem));
  };
  for (const std::string& name : names.layers) {
    const auto has_name = [&](const Layer& layer) { return std::ranges::count(layer.names, layer_key(name)) > 0; };
    if (std::ranges::none_of(layers, has_name))
      warn(error_at({}, "no layer is named " + in_quotes(name), "check --walls"));
  }
  for (Diagnostic missing : assets.missing_tilesets()) {
    missing.hint += map.obstacles.empty() ? ", or name the walls' layer with --walls"
                                          : ", if its tiles are walls or marks, or are larger than the grid";
    if (map.obstacles.empty() && names.layers.empty()) return fail(std::move(missing));
    warn(std::move(missing));
  }
  if (map.obstacles.empty()) {
    warn(error_at({}, "no walls were found, so NPCs may walk anywhere",
                  R"(name a layer "Collisions", give tiles the property "collides", or use --walls)"));
  }
  return {};
}

Result<TiledMap, Diagnostic> read(const std::filesystem::path& file, const WallNames& names, Diagnostics& warnings) {
  Files files;
  const auto root = files.read(file);
  if (!root) return fail(root.error());
  if (const auto sound = check_kind(*root); !sound) return fail(sound.error());
  TiledMap map{.file = file.string(), .name = file.stem().string(), .tile = point_of(*root, "tilewidth", "tileheight")};

  const auto project = Project::find(file, files);
  if (!project) return fail(project.error());
  Assets assets(file.parent_path(), files, *project, map.tile);
  for (const Json& tileset : (*root)["tilesets"]) {
    if (const auto added = assets.add_tileset(tileset); !added) return fail(added.error());
  }
  const auto layers = read_layers(*root, assets);
  if (!layers) return fail(layers.error());

  auto marks = read_marks(*layers);
  if (!marks) return fail(marks.error());
  map.marks = std::move(*marks);
  if (const auto framed = set_frame(map, *root, *layers); !framed) return fail(framed.error());
  auto walls = find_walls(*layers, assets, map.tile, names);
  if (!walls) return fail(walls.error());
  map.obstacles = std::move(walls->obstacles);
  map.drawn_by = std::move(walls->drawn_by);
  map.wall_sources = std::move(walls->sources);
  return warn_of_lost_walls(map, *layers, assets, names, warnings).map([&] { return std::move(map); });
}

}  // namespace

std::optional<TiledMap> read_map(const std::filesystem::path& file, const WallNames& walls, Diagnostics& problems) {
  auto map = read(file, walls, problems);
  if (map) return std::move(*map);
  if (map.error().file.empty()) map.error().file = file.string();
  problems.push_back(map.error());
  return std::nullopt;
}

}  // namespace world_npc::tiled
