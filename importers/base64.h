#pragma once

#include <string_view>
#include <vector>

#include "base/result.h"

namespace world_npc::importers {

using Bytes = std::vector<unsigned char>;

// White space is skipped.
[[nodiscard]] Result<Bytes> from_base64(std::string_view text);

}  // namespace world_npc::importers
