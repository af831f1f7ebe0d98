#pragma once

#include "hosting/fleet.h"
#include "service/api/route.h"

// Which node of a fleet takes a call.
namespace world_npc::api {

// Counts the nodes that a call has been passed on by. Forging it can only choose where a sleeping world wakes.
inline constexpr const char* kHopsHeader = "X-World-Npc-Hops";
// The second is for a world that has moved since the first node looked.
inline constexpr int kMostHops = 2;

[[nodiscard]] int hops_in(std::string_view header);

// Nullopt if it is this one. It may wait for the database.
[[nodiscard]] std::optional<hosting::Node> owner_elsewhere(hosting::Host& host, const Route& route, const Call& call,
                                                           bool trusts_cache);

}  // namespace world_npc::api
