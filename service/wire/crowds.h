#pragma once

#include "base/json_writer.h"
#include "dream/scene.h"

namespace world_npc::wire {

// What a client draws of a scene's crowd by itself (docs/crowds.md): "instances", "parked" and "flocks".
void write_crowd_fields(JsonWriter& out, const dream::Scene& scene);

}  // namespace world_npc::wire
