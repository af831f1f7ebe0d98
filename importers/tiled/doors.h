#pragma once

#include "importers/tiled/sheet.h"

namespace world_npc::tiled {

// The door named by "to", as an object, a "name" or a "map:name"; or else one of the same name, or one whose own "to"
// names this. Null if there is none.
[[nodiscard]] const Mark* far_side(const Sheets& sheets, const Sheet& sheet, const Mark& door);

}  // namespace world_npc::tiled
