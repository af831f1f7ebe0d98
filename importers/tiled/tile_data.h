#pragma once

#include <cstdint>
#include <vector>

#include "base/json.h"

namespace world_npc::tiled {

// The `count` tile ids in a layer's or a chunk's "data", with their flip bits.
[[nodiscard]] Result<std::vector<std::uint32_t>> decode_tiles(const Json& data, const Json& layer, std::size_t count);

}  // namespace world_npc::tiled
