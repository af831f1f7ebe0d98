#include "service/documents/documents.h"
#include "service/api/console.h"
#include "service/api/handlers.h"

namespace world_npc::api {
namespace {

Answer<> get_openapi(Call& call) {
  call.respond(Reply::json(std::string(document("openapi.json"))));
  return {};
}

Answer<> get_world_schema(Call& call) {
  call.respond(Reply::json(std::string(document("world.schema.json"))));
  return {};
}

}  // namespace

Routes document_routes() {
  return {
      {"GET", "/openapi.json", Access::anyone, get_openapi},
      {"GET", "/world.schema.json", Access::anyone, get_world_schema},
      {"GET", "/console", Access::anyone, console::get_file},
      {"GET", "/console/{file}", Access::anyone, console::get_file},
  };
}

}  // namespace world_npc::api
