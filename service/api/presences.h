#pragma once

#include "executor/commands.h"
#include "service/api/route.h"

// Private to api/.
namespace world_npc::api {

[[nodiscard]] Answer<> may_place(const Call& call);
[[nodiscard]] Answer<executor::PlaceResident> read_presence(const Json& json, std::string user_id);

}  // namespace world_npc::api
