#include "service/api/route.h"

#include <cassert>

#include <curl/curl.h>
#include <fmt/format.h>

#include "base/diagnostic.h"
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
    for (const auto some :
         {match_routes, presence_routes, status_routes, talk_routes, account_routes, clock_routes, document_routes,
          event_routes, memory_routes, mind_routes, scene_routes, society_routes, steering_routes, view_routes})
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

Answer<const Route*> find_route(std::string_view method, std::string_view target, Call& call) {
  const std::string_view path = take_until(target, '?');
  while (!target.empty()) {
    std::string_view value = take_until(target, '&');
    const std::string_view name = take_until(value, '=');
    if (!name.empty()) call.query[unescape(name, true)] = unescape(value, true);
  }
  for (const Route& route : routes()) {
    if (route.method == method && matches(route.path, path, call.params)) return &route;
  }
  return refuse(refused::kNotFound, fmt::format("there is no route {}", in_quotes(fmt::format("{} {}", method, path))));
}

void dispatch(hosting::Host& host, const Route& route, Call& call) {
  call.host = &host;
  if (!admits(route.access, call.caller.role)) {
    return call.respond(Reply::refused(refused::kForbidden, "the token's role may not use this route"));
  }
  const auto taken = check_fields(route, call).and_then([&] { return route.handle(host.world(), call); });
  if (!taken) call.respond(Reply::refused(taken.error()));
}

void dispatch(hosting::Host& host, std::string_view method, std::string_view target, Call& call) {
  auto route = find_route(method, target, call);
  if (route && (*route)->access == Access::test_token)
    route = refuse(refused::kForbidden, "time controls are for HTTP only");
  route ? dispatch(host, **route, call) : call.respond(Reply::refused(route.error()));
}

}  // namespace world_npc::api
