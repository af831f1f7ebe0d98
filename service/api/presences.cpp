#include "service/api/presences.h"

#include <fmt/format.h>

#include "service/api/input.h"
#include "service/api/writes.h"

namespace world_npc::api {
namespace {

constexpr std::size_t kMaxNameCharacters = 64;
constexpr std::size_t kMaxBatch = 5000;

Answer<std::string> whose_presence(const Call& call) {
  return may_place(call).and_then([&] { return acting_resident(call, call.params[0]); });
}

Answer<> put_presence(Runtime& runtime, Call& call) {
  const auto command =
      whose_presence(call).and_then([&](const std::string& user_id) { return read_presence(call.body, user_id); });
  WORLD_NPC_TRY(command);
  return with_resident(runtime, call, command->user_id,
                       [command = *command, respond = call.respond](LockedWorld& locked) {
                         return locked.presences.place(command).map([&] { respond(Reply::json(R"({"ok":true})")); });
                       });
}

Answer<> delete_presence(Runtime& runtime, Call& call) {
  const auto user_id = whose_presence(call);
  WORLD_NPC_TRY(user_id);
  return with_resident(runtime, call, *user_id, [user_id = *user_id, respond = call.respond](LockedWorld& locked) {
    locked.presences.remove(user_id);
    respond(Reply::empty());
    return Answer<>();
  });
}

// One with no map leaves.
Answer<> move_resident(LockedWorld& locked, const executor::PlaceResident& command) {
  if (!locked.residents.is_loaded(command.user_id)) return fail(locked.outbox.storage_failed());
  if (!command.map_id.empty()) return locked.presences.place(command);
  locked.presences.remove(command.user_id);
  return {};
}

Answer<> post_presences(Runtime& runtime, Call& call) {
  const Json batch = call.body.is_array() ? call.body : call.body["residents"];
  if (!batch.is_array())
    return refuse(refused::kInvalidRequest, R"(the body needs "residents": [{userId, mapId, x, y}])");
  if (batch.size() > kMaxBatch) return refuse(refused::kTooLarge, "a batch takes 5000 residents at most");
  const auto moves = std::make_shared<std::vector<std::pair<std::string, Answer<executor::PlaceResident>>>>();
  std::vector<std::string> user_ids;
  for (const Json& entry : batch) {
    Input in(entry, "a presence");
    in.require({"userId"});
    const std::string user_id = in.id("userId");
    moves->emplace_back(user_id, in.check().and_then([&] {
      return entry["mapId"].is_null() ? executor::PlaceResident{user_id} : read_presence(entry, user_id);
    }));
    if (moves->back().second) user_ids.push_back(user_id);
  }
  const auto locked = runtime.lock();
  locked->residents.load(
      std::move(user_ids), [&locked = *locked, moves, respond = call.respond](const Answer<>& /*all*/) {
        JsonWriter out;
        out.begin_object().key("results").begin_array();
        for (const auto& [user_id, move] : *moves) {
          const auto placed = move.and_then([&](const auto& command) { return move_resident(locked, command); });
          out.begin_object().field_or_null("userId", user_id).field("ok", placed.has_value());
          if (!placed) wire::write_error(out, placed.error());
          out.end_object();
        }
        respond(Reply::json(out.end_array().end_object().take()));
      });
  return {};
}

}  // namespace

Answer<> may_place(const Call& call) {
  const config::Settings& settings = call.host->settings();
  if (call.caller.role == auth::Role::backend || settings.client_presence.value_or(!settings.is_production()))
    return {};
  return refuse(refused::kForbidden, "only a backend may say where residents are (WORLD_NPC_CLIENT_PRESENCE is off)");
}

Answer<executor::PlaceResident> read_presence(const Json& json, std::string user_id) {
  Input in(json, "a presence");
  in.require({"mapId", "x", "y"});
  executor::PlaceResident command{std::move(user_id),
                                  in.id("mapId"),
                                  {in.number("x", -kMaxCoordinate, kMaxCoordinate).value_or(0),
                                   in.number("y", -kMaxCoordinate, kMaxCoordinate).value_or(0)},
                                  in.text("name", SIZE_MAX),
                                  in.text("language", Language::kMaxTagCharacters)};
  // A long name is no reason to leave a player off the map.
  if (command.name) command.name = std::string(first_characters(one_line(*command.name), kMaxNameCharacters));
  if (const Json id = in.get("publicId"); id.exists())
    command.public_id = id.dump() == R"("")" ? "" : in.id("publicId");
  command.view_radius = in.number("viewRadius", 0, kMaxCoordinate);
  if (command.language && !command.language->empty() && !Language(*command.language).is_known())
    in.reject(
        fmt::format(R"("language" is {}, which is not a tag such as "es" or "zh-TW")", in_quotes(*command.language)));
  return in.check().map([&] { return std::move(command); });
}

Routes presence_routes() {
  return {
      {"PUT", "/world-npcs/residents/{userId}/presence", Access::resident, put_presence},
      {"DELETE", "/world-npcs/residents/{userId}/presence", Access::resident, delete_presence},
      {"POST", "/world-npcs/presence", Access::backend, post_presences},
  };
}

}  // namespace world_npc::api
