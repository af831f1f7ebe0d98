#include "service/api/route.h"

#include <cassert>

#include <curl/curl.h>
#include <fmt/format.h>
#include <utility>

#include "base/diagnostic.h"
#include "base/overloaded.h"
#include "service/api/handlers.h"
#include "service/api/known_fields.h"

namespace world_npc::api {
namespace {

// Takes the text before `separator` off the front of `rest`.
std::string_view take_until(std::string_view& rest, char separator) {
  const std::size_t end = std::min(rest.find(separator), rest.size());
  const std::string_view taken = rest.substr(0, end);
  rest.remove_prefix(std::min(end + 1, rest.size()));
  return taken;
}

std::string unescape(std::string_view text, bool plus_is_space) {
  std::string escaped(text);
  if (text.find_first_of("%+") == std::string_view::npos) return escaped;
  if (plus_is_space) std::ranges::replace(escaped, '+', ' ');
  int size = 0;
  const std::unique_ptr<char, void (*)(void*)> plain(
      curl_easy_unescape(nullptr, escaped.c_str(), static_cast<int>(escaped.size()), &size), curl_free);
  return {plain.get(), static_cast<std::size_t>(size)};
}

// The path is split before it is unescaped, so an id may hold a slash.
bool matches(std::string_view pattern, std::string_view path, std::vector<std::string>& params) {
  params.clear();
  while (!pattern.empty() && !path.empty()) {
    const std::string_view wanted = take_until(pattern, '/');
    const std::string_view given = take_until(path, '/');
    if (wanted.starts_with('{') && !given.empty()) {
      params.push_back(unescape(given, false));
    } else if (wanted != given) {
      return false;
    }
  }
  return pattern.empty() && path.empty();
}

bool admits(Access access, auth::Role role) {
  if (access == Access::anyone || access == Access::test_token || role == auth::Role::backend) return true;
  return access == (role == auth::Role::monitor ? Access::monitor : Access::resident);
}

}  // namespace

std::span<const Route> routes() {
  static const Routes all = [] {
    Routes joined;
    for (const auto some : {match_routes, presence_routes, status_routes, talk_routes, account_routes, clock_routes,
                            document_routes, event_routes, memory_routes, mind_routes, scene_routes, society_routes,
                            steering_routes, view_routes, edit_routes, save_routes, world_routes})
      std::ranges::copy(some(), std::back_inserter(joined));
    return joined;
  }();
  return all;
}

const Route& route_at(std::string_view method, std::string_view path) {
  const auto found =
      std::ranges::find_if(routes(), [&](const Route& route) { return route.method == method && route.path == path; });
  assert(found != routes().end());
  return *found;
}

std::string take_world_id(std::string_view& path) {
  constexpr std::string_view kStart = "/worlds/";
  const std::size_t end = path.starts_with(kStart) ? path.find('/', kStart.size()) : std::string_view::npos;
  if (end == std::string_view::npos || end == kStart.size() || end + 1 == path.size()) return {};
  return unescape(std::exchange(path, path.substr(end)).substr(kStart.size(), end - kStart.size()), false);
}

Answer<hosting::WorldInUse> enter_world(hosting::Host& host, const std::string& world_id, const auth::Caller& caller,
                                        Access access) {
  if (host.worlds() == nullptr && world_id.empty()) return host.only_world();
  if (host.worlds() == nullptr) return fail(no_worlds());
  if (world_id.empty())
    return refuse(refused::kNotFound, "this service hosts many worlds: begin the path with /worlds/{worldId}");
  if (caller.worlds && !caller.names(world_id))
    return refuse(refused::kUnauthenticated, "the token is for another world");
  const bool needs_membership = caller.role == auth::Role::resident && !caller.worlds && access != Access::test_token;
  return host.worlds()->use(world_id, needs_membership ? caller.subject : "");
}

Answer<const Route*> find_route(std::string_view method, std::string_view target, Call& call) {
  const std::string_view path = take_until(target, '?');
  while (!target.empty()) {
    std::string_view value = take_until(target, '&');
    const std::string_view name = take_until(value, '=');
    if (!name.empty()) call.query[unescape(name, true)] = unescape(value, true);
  }
  // A browser or `fetch` turns /worlds/a/members/.. into /worlds/a/, which must not delete the world.
  if (method == "DELETE" && path.ends_with('/'))
    return refuse(refused::kNotFound, "a DELETE's path may not end with a slash");
  std::string_view inner = path;
  std::string world_id = take_world_id(inner);
  if (!inner.starts_with("/members/")) call.world_id = std::move(world_id);
  const bool is_inside = !call.world_id.empty();
  for (const Route& route : routes()) {
    if (route.method == method && matches(route.path, is_inside ? inner : path, call.params) &&
        !(is_inside && route.path.starts_with("/worlds")))
      return &route;
  }
  return refuse(refused::kNotFound, fmt::format("there is no route {}", in_quotes(fmt::format("{} {}", method, path))));
}

void dispatch(hosting::Host& host, const Route& route, Call& call) {
  call.host = &host;
  if (!admits(route.access, call.caller.role)) {
    return call.respond(Reply::refused(refused::kForbidden, "the token's role may not use this route"));
  }
  const auto in_a_world = [&](Answer<> (*handle)(Runtime&, Call&)) -> Answer<> {
    auto world = call.world ? call.world : enter_world(host, call.world_id, call.caller, route.access);
    if (!world) return fail(world.error());
    call.world = std::move(*world);
    return handle(call.world->runtime(), call);
  };
  const auto taken = check_fields(route, call).and_then([&] {
    return std::visit(Overloaded{in_a_world, [&](Answer<> (*handle)(Call&)) { return handle(call); }}, route.handle);
  });
  if (!taken) call.respond(Reply::refused(taken.error()));
}

void dispatch(hosting::Host& host, std::string_view method, std::string_view target, Call& call) {
  auto route = find_route(method, target, call);
  if (route && (*route)->access == Access::test_token)
    route = refuse(refused::kForbidden, "time controls are for HTTP only");
  route ? dispatch(host, **route, call) : call.respond(Reply::refused(route.error()));
}

}  // namespace world_npc::api
