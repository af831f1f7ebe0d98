#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/runtime/runtime.h"

namespace world_npc::api {
namespace {

using runtime::Engine;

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
                                  in.text("name", kMaxNameCharacters),
                                  in.text("language", Language::kMaxTagCharacters)};
  if (command.name) command.name = one_line(*command.name);
  if (command.language && !command.language->empty() && !Language(*command.language).is_known())
    in.reject(
        fmt::format(R"("language" is {}, which is not a tag such as "es" or "zh-TW")", in_quotes(*command.language)));
  return in.check().map([&] { return std::move(command); });
}

Answer<> place(Runtime& runtime, const Json& presence, std::string user_id) {
  return read_presence(presence, std::move(user_id)).and_then([&](const auto& command) {
    return runtime.presences.place(command);
  });
}

Answer<std::string> whose_presence(const Runtime& runtime, const Call& call) {
  return may_place(runtime, call).and_then([&] { return acting_resident(call, call.params[0]); });
}

void respond_after_events(Runtime& runtime, const Call& call, wire::Reply reply) {
  runtime.engine.outbox().after_events([respond = call.respond, reply = std::move(reply)] { respond(reply); });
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

}  // namespace

Answer<> put_presence(Runtime& runtime, Call& call) {
  const auto user_id = whose_presence(runtime, call);
  WORLD_NPC_TRY(user_id);
  const Engine::Turn turn(runtime.engine);
  WORLD_NPC_TRY(place(runtime, call.body, *user_id));
  call.respond(wire::Reply::json(R"({"ok":true})"));
  return {};
}

Answer<> delete_presence(Runtime& runtime, Call& call) {
  return whose_presence(runtime, call).map([&](const std::string& user_id) {
    const Engine::Turn turn(runtime.engine);
    runtime.presences.remove(user_id);
    call.respond(wire::Reply::empty());
  });
}

Answer<> post_presences(Runtime& runtime, Call& call) {
  const Json batch = call.body.is_array() ? call.body : call.body["residents"];
  if (!batch.is_array())
    return refuse(refused::kInvalidRequest, R"(the body needs "residents": [{userId, mapId, x, y}])");
  if (batch.size() > kMaxBatch) return refuse(refused::kTooLarge, "a batch takes 5000 residents at most");
  JsonWriter out;
  out.begin_object().key("results").begin_array();
  for (const Json& entry : batch) {
    Input in(entry, "a presence");
    in.require({"userId"});
    const std::string user_id = in.id("userId");
    const Engine::Turn turn(runtime.engine);
    const auto placed = in.check().and_then([&]() -> Answer<> {
      if (!entry["mapId"].is_null()) return place(runtime, entry, user_id);
      runtime.presences.remove(user_id);
      return {};
    });
    out.begin_object().field_or_null("userId", user_id).field("ok", placed.has_value());
    if (!placed) wire::write_error(out, placed.error());
    out.end_object();
  }
  call.respond(wire::Reply::json(out.end_array().end_object().take()));
  return {};
}

Answer<> post_interact(Runtime& runtime, Call& call) {
  Input in(call.body);
  auto message = read_message(runtime, call, in);
  WORLD_NPC_TRY(message);
  const Engine::Turn turn(runtime.engine);
  WORLD_NPC_TRY(runtime.engine.world().find_npc(message->pair.npc_id));
  if (const Json presence = in.get("presence"); presence.exists()) {
    WORLD_NPC_TRY(may_place(runtime, call));
    WORLD_NPC_TRY(place(runtime, presence, message->pair.user_id));
  }
  if (!message->text.empty()) {
    runtime.chats.submit(std::move(*message), call.respond);
    return {};
  }
  // A press has its line at once, but a caller who does not wait takes it from the event. A dialog's record
  // is in no feed.
  const auto respond = [to_caller = call.respond, waits = message->wait, id = message->request_id](wire::Reply reply) {
    const bool comes_as_event = reply.body.starts_with(R"({"type":"npc_spoke")");
    to_caller(!waits && comes_as_event ? wire::Reply::accepted(id) : std::move(reply));
  };
  runtime.scripts.press({message->pair.npc_id, message->pair.user_id, message->request_id, message->is_private},
                        respond);
  return {};
}

Answer<> delete_interact(Runtime& runtime, Call& call) {
  const auto user_id = acting_resident(call, query_text(call, "userId"));
  WORLD_NPC_TRY(user_id);
  const Engine::Turn turn(runtime.engine);
  WORLD_NPC_TRY(runtime.engine.world().find_npc(call.params[0]));
  runtime.chats.end({call.params[0], *user_id});
  (void)runtime.engine.apply(executor::Choose{call.params[0], *user_id, executor::Choose::kQuit});
  respond_after_events(runtime, call, wire::Reply::empty());
  return {};
}

}  // namespace world_npc::api
