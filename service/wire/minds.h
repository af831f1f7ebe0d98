#pragma once

#include <string>

#include "base/json_writer.h"
#include "executor/world.h"

namespace world_npc::wire {

// `user_id` may be empty.
[[nodiscard]] std::string mind_json(const executor::World& world, NpcId npc, const std::string& user_id);
// Every declared flag, as a number or as true or false.
[[nodiscard]] std::string flags_json(const conditions::DeclaredFlags& declared, const conditions::Flags& set);
// The members of a resident's export.
void write_standing_fields(JsonWriter& out, const executor::World& world, const std::string& user_id);

}  // namespace world_npc::wire
