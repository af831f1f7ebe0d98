#include "config/tiled/tiled_map.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/json_fields.h"
#include "base/text.h"
#include "base/text_file.h"
#include "config/tiled/objects.h"
#include "config/tiled/tile_data.h"
#include "config/tiled/tmx.h"
#include "language/words.h"

namespace world_npc::tiled {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t kMaxFileBytes = std::size_t{256} << 20;
constexpr double kMaxTiles = 1 << 20;

struct Layer {
  Json json;
  Point offset;
  Names names;  // Its own and its groups', folded.
};

Result<Json, Diagnostic> read_document(const std::filesystem::path& file) {
  return read_text_file(file, kMaxFileBytes).and_then(parse_document).map_error([&](Diagnostic problem) {
    problem.file = file.string();
    return problem;
  });
}

void flatten(const Json& group, const Layer& outer, std::vector<Layer>& layers) {
  for (const Json& json : group["layers"]) {
    Layer layer{json, outer.offset + Point{json["offsetx"].number(), json["offsety"].number()}, outer.names};
    layer.names.push_back(language::fold(trim(json["name"].text())));
    json["layers"].exists() ? flatten(json, layer, layers) : layers.push_back(layer);
  }
}

// An endless map keeps its tiles in chunks; any other layer is one piece.
std::vector<Json> pieces_of(const Json& layer) {
  std::vector<Json> pieces;
  for (const Json& chunk : layer["chunks"]) pieces.push_back(chunk);
  if (!layer["chunks"].exists() && layer["data"].exists()) pieces.push_back(layer);
  return pieces;
}

class MapReader {
 public:
  MapReader(const std::filesystem::path& file, const WallNames& walls, Diagnostics& problems)
      : file_(file), walls_(walls), problems_(problems), map_{.file = file.string(), .name = file.stem().string()} {}

  std::optional<TiledMap> read(const Json& root) {
    flatten(root, {}, layers_);
    if (!read_frame(root)) return std::nullopt;
    for (const Json& tileset : root["tilesets"]) read_tileset(tileset);
    choose_walls();
    blocked_.resize(static_cast<std::size_t>(map_.columns) * map_.rows);
    for (const Layer& layer : layers_) {
      if (!read_tiles(layer)) return std::nullopt;
      read_objects(layer);
    }
    merge_blocked_tiles();
    if (map_.obstacles.empty()) {
      report(Severity::warning, "no walls were found, so NPCs may walk anywhere",
             R"(name a layer "Collisions", give tiles the property "collides", or use --walls)");
    }
    return std::move(map_);
  }

 private:
  bool report(Severity severity, std::string message, std::string hint) {
    problems_.push_back({.severity = severity,
                         .code = "tiled",
                         .file = map_.file,
                         .message = std::move(message),
                         .hint = std::move(hint)});
    return false;
  }

  bool read_frame(const Json& root) {
    if (!root["layers"].is_array())
      return report(Severity::error, "this is not a Tiled map", "give a .tmx, .tmj or .json map");
    if (const std::string_view orientation = root["orientation"].text();
        orientation != "orthogonal" && !orientation.empty()) {
      return report(Severity::error, fmt::format("{} maps cannot be imported", one_line(orientation)),
                    "only orthogonal ones can");
    }
    Point low{kMaxCoordinate, kMaxCoordinate};
    Point high = low * -1;
    for (const Layer& layer : layers_) {
      for (const Json& chunk : layer.json["chunks"]) {
        const Point at{chunk["x"].number(), chunk["y"].number()};
        low = {std::min(low.x, at.x), std::min(low.y, at.y)};
        high = {std::max(high.x, at.x + chunk["width"].number()), std::max(high.y, at.y + chunk["height"].number())};
      }
    }
    first_tile_ = low.x < high.x ? low : Point{};
    const Point size = low.x < high.x ? high - low : Point{root["width"].number(), root["height"].number()};
    map_.tile = {root["tilewidth"].number(), root["tileheight"].number()};
    if (std::min({size.x, size.y, map_.tile.x, map_.tile.y}) < 1 || size.x * size.y > kMaxTiles ||
        std::max(map_.tile.x, map_.tile.y) > 4096) {
      return report(Severity::error, "a map needs 1 to 1,048,576 tiles, of 1 to 4,096 pixels a side",
                    "split it into several maps");
    }
    map_.origin = {first_tile_.x * map_.tile.x, first_tile_.y * map_.tile.y};
    map_.columns = static_cast<int>(size.x);
    map_.rows = static_cast<int>(size.y);
    return true;
  }

  [[nodiscard]] bool says_wall(const Json& properties) const {
    const Names usual{"collides", "collide", "collision", "collidable", "solid", "blocked", "wall"};
    const Properties read = read_properties(properties);
    return std::ranges::any_of(
        walls_.property.empty() ? usual : Names{ascii_lower(walls_.property)},
        [&](const std::string& name) { return read.contains(name) && parse_switch(read.at(name)).value_or(false); });
  }

  void read_tileset(const Json& reference) {
    const auto tileset =
        reference["source"].exists() ? read_document(file_.parent_path() / reference["source"].text()) : reference;
    if (!tileset) {
      report(
          Severity::warning,
          fmt::format("the tileset {} is left out: {}", in_quotes(reference["source"].text()), tileset.error().message),
          "this matters only if its tiles say which are walls");
      return;
    }
    // Before Tiled 1.2, a tile's number was its key.
    const auto id_of = [&](const Json& tile) {
      const double number = tile["id"].exists() ? tile["id"].number() : parse_number(tile.key()).value_or(0);
      return static_cast<std::uint32_t>(std::clamp(reference["firstgid"].number() + number, 1.0, 4e9));
    };
    for (const Json& tile : (*tileset)["tileproperties"]) {
      if (says_wall(tile)) wall_tiles_.insert(id_of(tile));
    }
    for (const Json& tile : (*tileset)["tiles"]) {
      if (says_wall(tile["properties"])) wall_tiles_.insert(id_of(tile));
      if (tile["objectgroup"]["objects"].size() > 0) shaped_tiles_.insert(id_of(tile));
    }
  }

  static bool is_named(const Layer& layer, const Names& names) {
    return std::ranges::find_first_of(layer.names, names) != layer.names.end();
  }

  [[nodiscard]] bool is_wall_layer(const Layer& layer) const {
    return is_named(layer, wall_layers_) || (walls_.layers.empty() && says_wall(layer.json["properties"]));
  }

  // A layer called "Walls" is often only their picture, so it counts only when nothing says more.
  void choose_walls() {
    for (const std::string& name : walls_.layers) {
      wall_layers_.push_back(language::fold(trim(name)));
      if (std::ranges::any_of(layers_, [&](const Layer& layer) { return is_named(layer, {wall_layers_.back()}); }))
        continue;
      report(Severity::warning, "no layer is named " + in_quotes(name), "check --walls");
    }
    if (!walls_.layers.empty() && walls_.property.empty()) wall_tiles_.clear();
    if (!walls_.layers.empty() || !walls_.property.empty()) return;
    wall_layers_ = {"collision",       "collisions", "collider", "colliders",
                    "collision layer", "obstacles",  "blocked",  "solid"};
    if (wall_tiles_.empty() &&
        std::ranges::none_of(layers_, [&](const Layer& layer) { return is_wall_layer(layer); })) {
      wall_layers_ = {"wall", "walls"};
      wall_tiles_ = shaped_tiles_;
    }
  }

  void note_source(const std::string& source) {
    if (std::ranges::count(map_.wall_sources, source) == 0) map_.wall_sources.push_back(source);
  }

  bool read_tiles(const Layer& layer) {
    const bool all_walls = is_wall_layer(layer);
    if (all_walls) note_source("the layer " + in_quotes(layer.json["name"].text()));
    if (!all_walls && wall_tiles_.empty()) return true;
    const Point shift =
        Point{std::round(layer.offset.x / map_.tile.x), std::round(layer.offset.y / map_.tile.y)} - first_tile_;
    for (const Json& piece : pieces_of(layer.json)) {
      const auto width = static_cast<std::size_t>(std::clamp(piece["width"].number(), 0.0, kMaxTiles));
      const auto count =
          static_cast<std::size_t>(std::clamp(static_cast<double>(width) * piece["height"].number(), 0.0, kMaxTiles));
      const auto tiles = decode_tiles(piece["data"], layer.json, count);
      if (!tiles) {
        return report(
            Severity::error,
            fmt::format("the layer {} cannot be read: {}", in_quotes(layer.json["name"].text()), tiles.error()),
            "save the map again from Tiled");
      }
      const Point corner = shift + Point{piece["x"].number(), piece["y"].number()};
      for (std::size_t at = 0; at < count; ++at) {
        if ((*tiles)[at] == 0 || (!all_walls && !wall_tiles_.contains((*tiles)[at]))) continue;
        if (!all_walls) note_source("marked tiles");
        const std::size_t row = at / width;
        block(corner + Point{static_cast<double>(at % width), static_cast<double>(row)});
      }
    }
    return true;
  }

  void block(Point tile) {
    if (tile.x < 0 || tile.y < 0 || tile.x >= map_.columns || tile.y >= map_.rows) return;
    blocked_[static_cast<std::size_t>(tile.y) * map_.columns + static_cast<std::size_t>(tile.x)] = true;
  }

  void read_objects(const Layer& layer) {
    for (const Json& object : layer.json["objects"]) {
      if (object["template"].exists()) {
        report(Severity::warning, fmt::format("object {} is read without its template", object["id"].dump()),
               "detach it in Tiled if it is a wall or a mark");
      }
      if (auto mark = read_mark(object, layer.offset)) {
        map_.marks.push_back(std::move(*mark));
      } else if (is_wall_layer(layer) || says_wall(object["properties"]) ||
                 wall_tiles_.contains(object["gid"].integer() & 0x0FFFFFFF)) {
        Polygon outline = outline_of(object, layer.offset);
        if (outline.size() >= 3) map_.obstacles.push_back(std::move(outline));
        if (!is_wall_layer(layer)) note_source("marked objects");
      }
    }
  }

  // Each run of tiles grows downward for as long as it can.
  void merge_blocked_tiles() {
    const auto row_of = [&](int y) { return blocked_.begin() + static_cast<std::ptrdiff_t>(y) * map_.columns; };
    const auto corner = [&](int x, int y) { return map_.origin + Point{x * map_.tile.x, y * map_.tile.y}; };
    for (int top = 0; top < map_.rows; ++top) {
      for (int left = 0; left < map_.columns; ++left) {
        if (!row_of(top)[left]) continue;
        const auto right = static_cast<int>(std::find(row_of(top) + left, row_of(top + 1), false) - row_of(top));
        int bottom = top;
        for (; bottom < map_.rows && std::count(row_of(bottom) + left, row_of(bottom) + right, false) == 0; ++bottom) {
          std::fill(row_of(bottom) + left, row_of(bottom) + right, false);
        }
        map_.obstacles.push_back({corner(left, top), corner(right, top), corner(right, bottom), corner(left, bottom)});
      }
    }
  }

  const std::filesystem::path& file_;
  const WallNames& walls_;
  Diagnostics& problems_;
  TiledMap map_;
  Point first_tile_;
  std::vector<Layer> layers_;
  Names wall_layers_;
  std::set<std::uint32_t> wall_tiles_;
  std::set<std::uint32_t> shaped_tiles_;  // Those with a shape from Tiled's collision editor.
  std::vector<bool> blocked_;
};

}  // namespace

std::optional<TiledMap> read_map(const std::filesystem::path& file, const WallNames& walls, Diagnostics& problems) {
  const auto root = read_document(file);
  if (root) return MapReader(file, walls, problems).read(*root);
  problems.push_back(root.error());
  return std::nullopt;
}

}  // namespace world_npc::tiled
