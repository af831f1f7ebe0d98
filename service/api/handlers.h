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
Routes event_routes();
Routes match_routes();
Routes memory_routes();
Routes mind_routes();
Routes presence_routes();
Routes scene_routes();
Routes society_routes();
Routes status_routes();
Routes steering_routes();
Routes talk_routes();
Routes view_routes();

}  // namespace world_npc::api
