#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/api/writes.h"
#include "service/runtime/runtime.h"

namespace world_npc::api {
namespace {

constexpr std::size_t kMaxNameCharacters = 64;
constexpr std::size_t kMaxFactsCharacters = 2000;
constexpr std::size_t kMaxBatch = 5000;

Answer<> may_place(const Runtime& runtime, const Call& call) {
  const config::Settings& settings = runtime.engine.settings();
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
  if (command.language && !command.language->empty() && !Language(*command.language).is_known())
    in.reject(
        fmt::format(R"("language" is {}, which is not a tag such as "es" or "zh-TW")", in_quotes(*command.language)));
  return in.check().map([&] { return std::move(command); });
}

Answer<std::string> whose_presence(const Runtime& runtime, const Call& call) {
  return may_place(runtime, call).and_then([&] { return acting_resident(call, call.params[0]); });
}

bool has_control_characters(std::string_view text) {
  return std::ranges::any_of(
      text, [](char c) { return static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\r' && c != '\t'; });
}

// Without text, the message is a press.
Answer<runtime::ChatMessage> read_message(const Runtime& runtime, const Call& call, Input& in) {
  const auto text = in.text("message", static_cast<std::size_t>(runtime.engine.settings().message_characters));
  if (text && text->empty()) in.reject("\"message\" is empty; leave it out for a press");
  if (text && has_control_characters(*text)) in.reject("\"message\" holds a control character");
  runtime::ChatMessage message{.pair = {call.params[0], in.id("userId")},
                               .text = text.value_or(""),
                               .request_id = in.id("requestId"),
                               .is_private = in.boolean("private"),
                               .facts = in.text("facts", kMaxFactsCharacters).value_or(""),
                               .wait = in.boolean("wait").value_or(true),
                               .progress = call.progress};
  if (in.get("facts").exists() && call.caller.role != auth::Role::backend)
    return refuse(refused::kForbidden, "only a backend may give \"facts\"");
  WORLD_NPC_TRY(in.check());
  return acting_resident(call, message.pair.user_id).map([&](const std::string& user_id) {
    message.pair.user_id = user_id;
    return std::move(message);
  });
}

// A press has its line at once, but a caller who does not wait takes it from the event. A dialog's record is in no
// feed.
void press(Runtime& runtime, const runtime::ChatMessage& message, const runtime::Receipts::Key& key,
           const wire::Respond& to_caller) {
  const auto respond = [to_caller, waits = message.wait, id = message.request_id](wire::Reply reply) {
    const bool comes_as_event = reply.body.starts_with(R"({"type":"npc_spoke")");
    to_caller(!waits && comes_as_event ? wire::Reply::accepted(id) : std::move(reply));
  };
  runtime.scripts.press({message.pair.npc_id, message.pair.user_id, message.request_id, message.is_private}, key,
                        respond);
}

}  // namespace

Answer<> put_presence(Runtime& runtime, Call& call) {
  const auto command = whose_presence(runtime, call).and_then([&](const std::string& user_id) {
    return read_presence(call.body, user_id);
  });
  WORLD_NPC_TRY(command);
  return with_residents(runtime, call, {command->user_id}, [&runtime, command = *command, respond = call.respond] {
    return runtime.presences.place(command).map([&] { respond(wire::Reply::json(R"({"ok":true})")); });
  });
}

Answer<> delete_presence(Runtime& runtime, Call& call) {
  const auto user_id = whose_presence(runtime, call);
  WORLD_NPC_TRY(user_id);
  return with_residents(runtime, call, {*user_id}, [&runtime, user_id = *user_id, respond = call.respond] {
    runtime.presences.remove(user_id);
    respond(wire::Reply::empty());
    return Answer<>();
  });
}

Answer<> post_presences(Runtime& runtime, Call& call) {
  const Json batch = call.body.is_array() ? call.body : call.body["residents"];
  if (!batch.is_array())
    return refuse(refused::kInvalidRequest, R"(the body needs "residents": [{userId, mapId, x, y}])");
  if (batch.size() > kMaxBatch) return refuse(refused::kTooLarge, "a batch takes 5000 residents at most");
  // One with no map leaves.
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
  return with_residents(runtime, call, std::move(user_ids), [&runtime, moves, respond = call.respond] {
    JsonWriter out;
    out.begin_object().key("results").begin_array();
    for (const auto& [user_id, move] : *moves) {
      const auto placed = move.and_then([&](const executor::PlaceResident& command) -> Answer<> {
        if (!command.map_id.empty()) return runtime.presences.place(command);
        runtime.presences.remove(command.user_id);
        return {};
      });
      out.begin_object().field_or_null("userId", user_id).field("ok", placed.has_value());
      if (!placed) wire::write_error(out, placed.error());
      out.end_object();
    }
    respond(wire::Reply::json(out.end_array().end_object().take()));
    return Answer<>();
  });
}

Answer<> post_interact(Runtime& runtime, Call& call) {
  Input in(call.body);
  const auto message = read_message(runtime, call, in);
  WORLD_NPC_TRY(message);
  const auto key = receipt_key(call, message->pair.user_id, "talk");
  WORLD_NPC_TRY(key);
  std::optional<executor::PlaceResident> presence;
  if (in.get("presence").exists()) {
    const auto read = may_place(runtime, call).and_then([&] { return read_presence(in.get("presence"), key->owner); });
    WORLD_NPC_TRY(read);
    presence = *read;
  }
  const bool is_backend = call.caller.role == auth::Role::backend;
  return with_residents(
      runtime, call, {key->owner},
      [&runtime, message = *message, key = *key, presence, is_backend, respond = call.respond]() -> Answer<> {
        const executor::World& world = runtime.engine.world();
        WORLD_NPC_TRY(world.find_npc(message.pair.npc_id));
        if (message.is_private == false && world.town()->private_speech && !is_backend)
          return refuse(refused::kForbidden,
                        "speech is private in this world, and only a backend may make a reply public");
        if (presence) WORLD_NPC_TRY(runtime.presences.place(*presence));
        message.text.empty() ? press(runtime, message, key, respond) : runtime.chats.submit(message, key, respond);
        return {};
      });
}

Answer<> delete_interact(Runtime& runtime, Call& call) {
  const auto user_id = acting_resident(call, query_text(call, "userId"));
  WORLD_NPC_TRY(user_id);
  return with_residents(
      runtime, call, {*user_id}, [&runtime, pair = Pair{call.params[0], *user_id}, respond = call.respond] {
        return runtime.engine.world().find_npc(pair.npc_id).map([&](NpcId) {
          runtime.chats.end(pair);
          (void)runtime.engine.apply(executor::Choose{pair.npc_id, pair.user_id, executor::Choose::kQuit});
          runtime.engine.outbox().after_events([respond] { respond(wire::Reply::empty()); });
        });
      });
}

}  // namespace world_npc::api
