#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "importers/tiled/tiled_map.h"

namespace world_npc::tiled {

// A world file with nothing in it yet.
[[nodiscard]] std::string empty_world(std::string_view name);

// Gives `world_text` with these maps in it. Their nodes, edges and obstacles are made afresh, as are the spots of the
// places marked on them; marks that are new are added. Everything else stays as written, and each node that it names
// keeps its id. Without a `radius`, the graph fits the widest NPC. Nullopt after adding an error to `problems`.
[[nodiscard]] std::optional<std::string> import_maps(const std::string& world_text, std::span<const TiledMap> maps,
                                                     std::optional<double> radius, Diagnostics& problems);

}  // namespace world_npc::tiled
