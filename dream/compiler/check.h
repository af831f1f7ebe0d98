#pragma once

#include <vector>

#include "dream/compiler/syntax.h"
#include "dream/scene.h"

namespace world_npc::dream {

// Finds the mistakes that need no arithmetic: keywords, ids, fields, shapes and references, in unused components too.
// Gives each statement its rule, and adds what the file only carries to `carried`.
void check(File& file, std::vector<Carried>& carried);

}  // namespace world_npc::dream
