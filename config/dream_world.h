#pragma once

#include "config/world_file.h"
#include "config/world_source.h"

namespace world_npc::config {

// A .dream file as a whole world, named after the file. It has one map, "main", and its daylight is a game clock.
[[nodiscard]] LoadedWorld load_dream_world(const WorldSource& source);

}  // namespace world_npc::config
