#pragma once

#include "base/json_writer.h"
#include "executor/npcs/motion.h"

// An NPC's action and route, as a checkpoint holds them.
namespace world_npc::executor {

void write_body(JsonWriter& out, const Town& town, NpcId npc, const Motion::Body& body);

// Nothing if a lane, door or spot that it counts on has changed, or if it is not under way now.
[[nodiscard]] std::optional<Motion::Body> read_body(const Json& json, const WorldContext& context, NpcId npc);

}  // namespace world_npc::executor
