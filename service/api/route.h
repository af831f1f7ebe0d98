#pragma once

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/json.h"
#include "service/auth/caller.h"
#include "service/wire/reply.h"

namespace world_npc::hosting {
class Host;
class HostedWorld;
}  // namespace world_npc::hosting
namespace world_npc::runtime {
class Runtime;
}

// The routes, apart from any transport: HTTP, the gateway and a simulation's script all make these calls.
namespace world_npc::api {

struct Call {
  auth::Caller caller;
  std::vector<std::string> params;  // The path's {names}, in order.
  std::map<std::string, std::string, std::less<>> query;
  Json body;                                   // Missing if none was sent.
  std::span<const std::string_view> envelope;  // Keys of the body that its transport has read.
  bool wants_stream = false;
  std::string last_event_id;
  std::string world_id;                         // From a path that begins /worlds/{worldId}/.
  hosting::Host* host = nullptr;                // dispatch() sets it,
  std::shared_ptr<hosting::HostedWorld> world;  // and this, if the route needs a world. It then stays awake.
  wire::Respond respond;
  // If set, takes provisional messages for the caller alone, from any thread.
  std::function<void(std::string json)> progress;
};

// Who may call, besides a backend.
enum class Access : std::uint8_t {
  anyone,
  monitor,
  resident,  // The handler keeps a resident to their own things.
  backend,
  test_token,  // Not a backend either: only the header.
};

struct Route {
  std::string_view method;
  std::string_view path;  // Such as "/world-npcs/npcs/{id}".
  Access access = Access::backend;
  // Either refuses, or sees to it that `respond` is called. It is called with no lock held.
  // The second kind needs no world, and wakes none.
  std::variant<Answer<> (*)(runtime::Runtime&, Call&), Answer<> (*)(Call&)> handle;
};

[[nodiscard]] std::span<const Route> routes();
// There is one with this path, {names} and all.
[[nodiscard]] const Route& route_at(std::string_view method, std::string_view path);

// Fills in the call's world id, params and query from `target`, a path and query as sent.
[[nodiscard]] Answer<const Route*> find_route(std::string_view method, std::string_view target, Call& call);

// The id in a path that begins /worlds/{worldId}/, which is taken off it. Empty for any other path.
[[nodiscard]] std::string take_world_id(std::string_view& path);

// The world of that id, or else the only one, if the caller may enter it. This may wait for it to wake.
[[nodiscard]] Answer<std::shared_ptr<hosting::HostedWorld>> enter_world(hosting::Host& host,
                                                                        const std::string& world_id,
                                                                        const auth::Caller& caller, Access access);

// Checks the caller's role, and runs the handler. `respond` is called exactly once.
void dispatch(hosting::Host& host, const Route& route, Call& call);
// Both steps, for a caller that has no HTTP of its own to see to.
void dispatch(hosting::Host& host, std::string_view method, std::string_view target, Call& call);

}  // namespace world_npc::api
