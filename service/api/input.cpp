#include "service/api/input.h"

#include <charconv>

#include <fmt/format.h>

#include "executor/world.h"

namespace world_npc::api {

Input::Input(const Json& object, std::string_view what)
    : JsonFields(object.exists() ? object : *Json::parse("{}"), what, *this) {}

std::string Input::id(std::string_view key) {
  const Json value = get(key);
  std::string id = id_in(value);
  if (value.exists() && !is_user_id(id)) {
    reject(fmt::format("\"{}\" must be a number, or one line of 1 to {} characters", key, kMaxIdCharacters));
  }
  return id;
}

std::optional<Moment> Input::moment(std::string_view key, const TimeZone& zone) {
  const Json value = get(key);
  if (!value.exists()) return std::nullopt;
  const auto parsed = zone.parse(value.as_written());
  if (!parsed) reject(fmt::format("\"{}\": {}", key, parsed.error()));
  return parsed ? std::optional(*parsed) : std::nullopt;
}

std::vector<Point> Input::points(std::string_view key, std::size_t most) {
  std::vector<Point> found;
  for (const Json& item : array(key, most)) found.push_back(JsonProblems::point(item, key).value_or(Point()));
  return found;
}

Answer<> Input::check() const {
  if (error_count() == 0) return {};
  const Diagnostic& first = all().front();
  return refuse(first.code == "too_long" || first.code == "too_large" ? refused::kTooLarge : refused::kInvalidRequest,
                first.message);
}

std::string_view query_text(const Call& call, std::string_view name) {
  const auto found = call.query.find(name);
  return found == call.query.end() ? std::string_view() : found->second;
}

Answer<std::int64_t> query_integer(const Call& call, std::string_view name, std::int64_t min, std::int64_t max,
                                   std::int64_t otherwise) {
  const std::string_view text = query_text(call, name);
  if (text.empty()) return otherwise;
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error == std::errc() && end == text.end() && number >= min && number <= max) return number;
  return refuse(refused::kInvalidRequest, fmt::format("\"{}\" must be a whole number from {} to {}", name, min, max));
}

Answer<bool> query_switch(const Call& call, std::string_view name) {
  const std::string_view text = query_text(call, name);
  if (const auto is_on = text.empty() ? false : parse_switch(text)) return *is_on;
  return refuse(refused::kInvalidRequest, fmt::format("\"{}\" must be true or false", name));
}

Answer<> check_new_id(std::string_view id, std::string_view what) {
  if (is_user_id(id) && id != "." && id != "..") return {};
  return refuse(refused::kInvalidRequest,
                fmt::format(R"({} must be one line of 1 to 200 characters, other than "." and "..")", what));
}

Answer<std::string> acting_resident(const Call& call, std::string_view named) {
  if (call.caller.role != auth::Role::backend) {
    if (named.empty() || named == call.caller.subject) return call.caller.subject;
    return refuse(refused::kForbidden, "a resident acts only as themselves");
  }
  if (is_user_id(named)) return std::string(named);
  return refuse(refused::kInvalidRequest, "a backend must give \"userId\": one line of 1 to 200 characters");
}

Answer<MapId> visible_map(const executor::World& world, const Call& call) {
  auto map = world.find_map(call.params[0]);
  const executor::Resident* resident = world.resident(call.caller.subject);
  if (map && call.caller.role == auth::Role::resident && (resident == nullptr || resident->map != *map))
    return refuse(refused::kForbidden, "a resident sees only the map that they are on");
  return map;
}

}  // namespace world_npc::api
