#pragma once

#include "dream/compiler/syntax.h"

namespace world_npc::dream {

class Reader;

// Reads either version. `source` must outlive the result.
[[nodiscard]] File parse(const Source& source);

// Reads one positional Dream 1 statement as the Dream 2 statement that means the same.
[[nodiscard]] Statement parse_positional(Reader& reader);

}  // namespace world_npc::dream
