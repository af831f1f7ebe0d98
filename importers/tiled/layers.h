#pragma once

#include "importers/tiled/objects.h"

namespace world_npc::tiled {

inline constexpr double kMaxTiles = 1 << 20;

// A tile or object layer, with what its groups give it.
struct Layer {
  Json json;
  Point offset;
  std::vector<std::string> names;  // Its own and its groups', each as a layer_key.
  Properties properties;           // Its own, over its groups'.
  std::vector<Json> pieces;        // Its tiles: an endless map's chunks, or else the layer itself.
  std::vector<Object> objects;
};

[[nodiscard]] bool is_endless(const Json& map);
// The same for names that differ only in letter case or the spaces around them.
[[nodiscard]] std::string layer_key(std::string_view name);

// Every layer of the map, taken out of its groups.
[[nodiscard]] Result<std::vector<Layer>, Diagnostic> read_layers(const Json& map, Assets& assets);

}  // namespace world_npc::tiled
