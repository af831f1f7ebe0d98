#include "service/api/route.h"

#include <array>
#include <charconv>

#include <fmt/format.h>

#include "base/diagnostic.h"
#include "service/api/handlers.h"
#include "service/api/known_fields.h"
#include "service/console/console.h"

namespace world_npc::api {
namespace {

constexpr std::array kRoutes = std::to_array<Route>({
    {"GET", "/healthz", Access::anyone, get_health},
    {"GET", "/console", Access::anyone, console::get_file},
    {"GET", "/console/{file}", Access::anyone, console::get_file},
    {"GET", "/metrics", Access::monitor, get_metrics},
    {"GET", "/world-npcs/status", Access::monitor, get_status},
    {"GET", "/chat/world-npcs/status", Access::monitor, get_status},
    {"POST", "/world-npcs/test-time", Access::test_token, post_test_time},
    {"POST", "/chat/world-npcs/test-time", Access::test_token, post_test_time},

    {"GET", "/openapi.json", Access::anyone, get_openapi},
    {"GET", "/world.schema.json", Access::anyone, get_world_schema},

    {"POST", "/world-npcs/directors/{id}/tick", Access::backend, post_director_tick},
    {"GET", "/world-npcs/directors", Access::backend, get_directors},
    {"PUT", "/world-npcs/directors/{id}", Access::backend, put_director},
    {"GET", "/world-npcs/directors/{id}", Access::backend, get_director},
    {"DELETE", "/world-npcs/directors/{id}", Access::backend, delete_director},
    {"GET", "/world-npcs/directors/{id}/history", Access::backend, get_director_history},
    {"POST", "/world-npcs/waves/{id}/tick", Access::backend, post_schedule_tick},
    {"GET", "/world-npcs/waves", Access::backend, get_schedules},
    {"PUT", "/world-npcs/waves/{id}", Access::backend, put_schedule},
    {"GET", "/world-npcs/waves/{id}", Access::backend, get_schedule},
    {"DELETE", "/world-npcs/waves/{id}", Access::backend, delete_schedule},

    {"GET", "/world-npcs/world", Access::backend, get_world},
    {"GET", "/world-npcs/maps/{mapId}/snapshot", Access::resident, get_snapshot},
    {"GET", "/world-npcs/npcs", Access::backend, get_npcs},
    {"GET", "/world-npcs/npcs/{id}", Access::backend, get_npc},
    {"GET", "/world-npcs/npcs/{id}/plan", Access::backend, get_plan},
    {"GET", "/world-npcs/events", Access::backend, get_events},

    {"GET", "/world-npcs/notices", Access::backend, get_notices},
    {"POST", "/world-npcs/notices", Access::backend, post_notice},
    {"DELETE", "/world-npcs/notices/{id}", Access::backend, delete_notice},
    {"POST", "/world-npcs/npcs/{id}/errands", Access::backend, post_errand},
    {"DELETE", "/world-npcs/npcs/{id}/errands", Access::backend, delete_errand},
    {"DELETE", "/world-npcs/npcs/{id}/errands/{errandId}", Access::backend, delete_errand},
    {"PUT", "/world-npcs/npcs/{id}/presence", Access::backend, put_npc_presence},
    {"POST", "/world-npcs/clock", Access::backend, post_clock},
    {"POST", "/world-npcs/reload", Access::backend, post_reload},

    {"PUT", "/world-npcs/residents/{userId}/presence", Access::resident, put_presence},
    {"DELETE", "/world-npcs/residents/{userId}/presence", Access::resident, delete_presence},
    {"POST", "/world-npcs/presence", Access::backend, post_presences},
    {"POST", "/world-npcs/npcs/{id}/interact", Access::resident, post_interact},
    {"DELETE", "/world-npcs/npcs/{id}/interact", Access::resident, delete_interact},
    {"GET", "/world-npcs/residents/{userId}/memory", Access::resident, get_memory},
    {"DELETE", "/world-npcs/residents/{userId}/memory", Access::resident, delete_memory},

    {"POST", "/world-npcs/npcs/{id}/choose", Access::resident, post_choose},
    {"GET", "/world-npcs/residents/{userId}/account", Access::resident, get_account},
    {"POST", "/world-npcs/residents/{userId}/account", Access::backend, post_account},

    {"POST", "/world-npcs/maps/{mapId}/drive", Access::backend, post_drive},
    {"GET", "/world-npcs/maps/{mapId}/scene", Access::resident, get_scene},
    {"POST", "/world-npcs/maps/{mapId}/reset", Access::backend, post_reset},
    {"POST", "/world-npcs/maps/{mapId}/start-over", Access::backend, post_start_over},
    {"POST", "/world-npcs/residents/{userId}/commerce", Access::resident, post_commerce},
    {"GET", "/world-npcs/maps/{mapId}/economy", Access::backend, get_economy},
});

// Takes the text before `separator` off the front of `rest`.
std::string_view take_until(std::string_view& rest, char separator) {
  const std::size_t end = std::min(rest.find(separator), rest.size());
  const std::string_view taken = rest.substr(0, end);
  rest.remove_prefix(std::min(end + 1, rest.size()));
  return taken;
}

std::string unescape(std::string_view text, bool plus_is_space) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned byte = 0;
    if (text[at] == '%' && at + 2 < text.size() &&
        std::from_chars(&text[at + 1], &text[at + 2] + 1, byte, 16).ptr == &text[at + 2] + 1) {
      plain += static_cast<char>(byte);
      at += 2;
    } else {
      plain += text[at] == '+' && plus_is_space ? ' ' : text[at];
    }
  }
  return plain;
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

std::span<const Route> routes() { return kRoutes; }

Answer<const Route*> find_route(std::string_view method, std::string_view target, Call& call) {
  const std::string_view path = take_until(target, '?');
  while (!target.empty()) {
    std::string_view value = take_until(target, '&');
    const std::string_view name = take_until(value, '=');
    if (!name.empty()) call.query[unescape(name, true)] = unescape(value, true);
  }
  for (const Route& route : kRoutes) {
    if (route.method == method && matches(route.path, path, call.params)) return &route;
  }
  return refuse(refused::kNotFound, fmt::format("there is no route {}", in_quotes(fmt::format("{} {}", method, path))));
}

void dispatch(Runtime& runtime, const Route& route, Call& call) {
  if (!admits(route.access, call.caller.role)) {
    return call.respond(wire::Reply::refused(refused::kForbidden, "the token's role may not use this route"));
  }
  const auto taken = check_fields(route, call).and_then([&] { return route.handle(runtime, call); });
  if (!taken) call.respond(wire::Reply::refused(taken.error()));
}

void dispatch(Runtime& runtime, std::string_view method, std::string_view target, Call& call) {
  auto route = find_route(method, target, call);
  if (route && (*route)->access == Access::test_token)
    route = refuse(refused::kForbidden, "time controls are for HTTP only");
  route ? dispatch(runtime, **route, call) : call.respond(wire::Reply::refused(route.error()));
}

std::string escape_segment(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    escaped += c == '%' || c == '/' || c == '?' ? fmt::format("%{:02X}", static_cast<unsigned>(c)) : std::string(1, c);
  }
  return escaped;
}

}  // namespace world_npc::api
