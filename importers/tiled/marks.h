#pragma once

#include <span>

#include "importers/tiled/layers.h"
#include "importers/tiled/tiled_map.h"

namespace world_npc::tiled {

// Nullopt unless its class is one of ours.
[[nodiscard]] std::optional<Mark::Kind> mark_kind(const Object& object);

[[nodiscard]] Result<std::vector<Mark>, Diagnostic> read_marks(std::span<const Layer> layers);

}  // namespace world_npc::tiled
