#pragma once

#include <span>

#include "importers/tiled/layers.h"
#include "importers/tiled/tiled_map.h"

namespace world_npc::tiled {

struct Walls {
  std::vector<Polygon> obstacles;
  std::vector<Json> drawn_by;
  std::vector<std::string> sources;  // In words.
};

// Decides which layers, tiles and objects are walls, by the rules in docs/tiled.md. `cell` is the grid's size.
[[nodiscard]] Result<Walls, Diagnostic> find_walls(std::span<const Layer> layers, const Assets& assets, Point cell,
                                                   const WallNames& names);

}  // namespace world_npc::tiled
