#pragma once

#include <span>

#include "config/world_file.h"

namespace world_npc::config {

class WorldSource;

// Each gives a copy of the town, in which every other NPC keeps its place. The cost does not grow with the town. A
// dialog or behavior is read from the town's own folder.

// Gives no town if the edit has an error.
[[nodiscard]] LoadedWorld with_edit(const std::shared_ptr<const Town>& town, const NpcEdit& edit);

// The files may have changed since these were made. One that no longer fits is left out, with a warning.
[[nodiscard]] LoadedWorld with_stored_edits(const std::shared_ptr<const Town>& town, std::span<const NpcEdit> edits,
                                            const WorldSource* source = nullptr);

}  // namespace world_npc::config
