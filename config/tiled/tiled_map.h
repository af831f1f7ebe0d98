#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "worldgraph/graph.h"

namespace world_npc::tiled {

// Custom properties as text, by lower-case name.
using Properties = std::map<std::string, std::string, std::less<>>;

// An object whose class says that it is a place, a door or an NPC.
struct Mark {
  enum class Kind { place, door, npc };

  Kind kind = Kind::place;
  std::string name;
  Polygon outline;  // One corner, for a point.
  Properties properties;

  [[nodiscard]] std::string property(std::string_view key) const {
    const auto found = properties.find(key);
    return found == properties.end() ? "" : found->second;
  }
};

struct TiledMap {
  std::string file;
  std::string name;  // The file's, without its ending.
  Point origin;      // The top left corner, in pixels.
  Point tile;
  int columns = 0;
  int rows = 0;
  std::vector<Polygon> obstacles;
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
