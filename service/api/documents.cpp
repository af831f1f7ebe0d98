#include "service/documents/documents.h"

#include "service/api/handlers.h"

namespace world_npc::api {

Answer<> get_openapi(Runtime& /*runtime*/, Call& call) {
  call.respond(wire::Reply::json(std::string(document("openapi.json"))));
  return {};
}

Answer<> get_world_schema(Runtime& /*runtime*/, Call& call) {
  call.respond(wire::Reply::json(std::string(document("world.schema.json"))));
  return {};
}

}  // namespace world_npc::api
