#include "service/api/owner.h"

#include "base/given_id.h"
#include "hosting/host.h"

namespace world_npc::api {
namespace {

// Empty if any node will do.
std::string world_of(const Route& route, const Call& call) {
  if (!route.path.starts_with("/worlds/")) return call.world_id;
  if (route.method == "GET") return {};
  // A fork reads its source.
  if (route.method == "PUT" && route.path == "/worlds/{worldId}") return id_in(call.body["from"]["worldId"]);
  return call.params[0];
}

}  // namespace

int hops_in(std::string_view header) { return header.empty() ? 0 : (header == "1" ? 1 : kMostHops); }

std::optional<hosting::Node> owner_elsewhere(hosting::Host& host, const Route& route, const Call& call,
                                             bool trusts_cache) {
  if (host.fleet() == nullptr || route.access == Access::anyone) return std::nullopt;
  if (const std::string id = world_of(route, call); !id.empty())
    return host.worlds()->owner_elsewhere(id, trusts_cache);
  const bool is_a_match =
      route.path.starts_with("/world-npcs/directors") || route.path.starts_with("/world-npcs/waves");
  return is_a_match ? host.matches().owner_elsewhere(trusts_cache) : std::nullopt;
}

}  // namespace world_npc::api
