#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "base/json.h"
#include "importers/tiled/properties.h"
#include "worldgraph/graph.h"

namespace world_npc::tiled {

// An object whose class says that it is a place, a door or an NPC.
struct Mark {
  enum class Kind { place, door, npc };
  // Those that are written into a world.
  static constexpr std::array<std::string_view, 11> kProperties{
      "id", "tags", "description", "open", "home", "work", "role", "personality", "stationary", "speed", "radius"};

  Kind kind = Kind::place;
  std::string name;
  Polygon outline;  // One corner, for a point.
  Properties properties;
  std::int64_t object = 0;  // Tiled's id for it. A later object has a higher one.
  int line = 0;
  std::string id;  // In the world, once the importer has chosen it. A door's is its node's.

  [[nodiscard]] const std::string& property(std::string_view key) const { return properties[key].text; }
  // The id that its author gave it, if any.
  [[nodiscard]] std::string chosen_id() const { return kind == Kind::door ? "" : property("id"); }
};

struct TiledMap {
  std::string file;
  std::string name;  // The file's, without its ending.
  Point origin;      // The top left corner, in pixels.
  Point tile;
  int columns = 0;
  int rows = 0;
  std::vector<Polygon> obstacles;
  std::vector<Json> drawn_by;             // For each obstacle, its object or layer. Missing for whole cells.
  std::vector<std::string> wall_sources;  // In words.
  std::vector<Mark> marks;
};

// Left empty, each is found by its usual names.
struct WallNames {
  std::vector<std::string> layers;
  std::string property;
};

// Nullopt after adding an error to `problems`.
[[nodiscard]] std::optional<TiledMap> read_map(const std::filesystem::path& file, const WallNames& walls,
                                               Diagnostics& problems);

}  // namespace world_npc::tiled
