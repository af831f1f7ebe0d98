#pragma once

#include "dream/compiler/node.h"
#include "dream/compiler/syntax.h"

namespace world_npc::dream {

// Evaluates a checked file, unrolls its repeats and components, and holds each field to its range.
// The result's children are the top-level statements; it points into `file`.
[[nodiscard]] Node expand(const File& file);

}  // namespace world_npc::dream
