#pragma once

#include "hosting/host.h"
#include "service/api/route.h"

// Each file of this folder has a few routes and their handlers. Private to api/. docs/api.md describes each route.
namespace world_npc::api {

using runtime::LockedWorld;
using runtime::Runtime;
using wire::Reply;
using Routes = std::vector<Route>;

Routes account_routes();
Routes clock_routes();
Routes document_routes();
Routes edit_routes();
Routes event_routes();
Routes match_routes();
Routes memory_routes();
Routes mind_routes();
Routes presence_routes();
Routes save_routes();
Routes scene_routes();
Routes society_routes();
Routes status_routes();
Routes steering_routes();
Routes talk_routes();
Routes view_routes();
Routes world_routes();

[[nodiscard]] inline Refusal no_worlds() {
  return {refused::kNotFound, "this service has one world: to host many, serve with --templates and --data"};
}

// For what belongs to the process, and so to no token that names a world.
[[nodiscard]] inline Answer<> may_reach_all_worlds(const Call& call) {
  if (!call.caller.worlds) return {};
  return refuse(refused::kForbidden, R"(this route needs a token with no "npc_world")");
}

}  // namespace world_npc::api
