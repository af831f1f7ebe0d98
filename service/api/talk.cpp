#include "dialogue/tree.h"
#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/api/presences.h"
#include "service/api/writes.h"

namespace world_npc::api {
namespace {

constexpr std::size_t kMaxFactsCharacters = 2000;  // And of the game's own words.
constexpr double kUsualHoldSeconds = 300;
constexpr double kMaxHoldSeconds = 86'400;

bool has_control_characters(std::string_view text) {
  return std::ranges::any_of(
      text, [](char c) { return static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\r' && c != '\t'; });
}

// Without text, the message is a press.
Answer<runtime::ChatMessage> read_message(const Call& call, Input& in) {
  const auto text = in.text("message", static_cast<std::size_t>(call.host->settings().message_characters));
  if (text && text->empty()) in.reject("\"message\" is empty; leave it out for a press");
  if (text && has_control_characters(*text)) in.reject("\"message\" holds a control character");
  runtime::ChatMessage message{.pair = {call.params[0], in.id("userId")},
                               .text = text.value_or(""),
                               .request_id = in.id("requestId"),
                               .is_private = in.boolean("private"),
                               .facts = in.text("facts", kMaxFactsCharacters).value_or("")};
  if (text && call.caller.role != auth::Role::backend && !call.host->settings().client_chat)
    return refuse(refused::kForbidden, "residents may not send messages themselves: WORLD_NPC_CLIENT_CHAT is off");
  if (in.get("facts").exists() && call.caller.role != auth::Role::backend)
    return refuse(refused::kForbidden, "only a backend may give \"facts\"");
  WORLD_NPC_TRY(in.check());
  return acting_resident(call, message.pair.user_id).map([&](const std::string& user_id) {
    message.pair.user_id = user_id;
    return std::move(message);
  });
}

// A behavior's line comes as an event for a caller who does not wait. A dialog's record is in no feed.
void press(LockedWorld& locked, const runtime::ChatMessage& message, const runtime::Receipts::Key& key, bool waits,
           const wire::Respond& respond) {
  const auto& authored = locked.world->town()->npc(*locked.world->find_npc(message.pair.npc_id)).authored;
  const bool gets_the_event = !waits && authored && !authored->dialog;
  locked.dialogs.press({message.pair.npc_id, message.pair.user_id, message.request_id, message.is_private}, key,
                       [respond, gets_the_event, id = message.request_id](const Answer<runtime::Answered>& answer) {
                         const bool is_line = answer && !answer->text.empty();
                         respond(gets_the_event && is_line ? Reply::accepted(id) : reply_with_event(answer));
                       });
}

using Progress = decltype(Call::progress);

void chat(LockedWorld& locked, runtime::ChatMessage message, runtime::Receipts::Key key, wire::Respond respond,
          const Progress& progress) {
  if (progress) {
    message.on_delta = [progress, npc_id = message.pair.npc_id, id = message.request_id](std::string_view delta) {
      progress(wire::speaking_json(npc_id, delta, id));
    };
  }
  locked.chats.submit(std::move(message), std::move(key),
                      [respond = std::move(respond)](const auto& answer) { respond(reply_with_event(answer)); });
}

// The caller gets 202 once the message has passed the gate. Only a socket can be told of a failure after that.
void chat_without_waiting(LockedWorld& locked, runtime::ChatMessage message, const runtime::Receipts::Key& key,
                          const wire::Respond& respond, const Progress& progress) {
  const auto accepted_id = std::make_shared<std::string>();
  message.on_admitted = [respond, accepted_id](const std::string& id) { respond(Reply::accepted(*accepted_id = id)); };
  locked.chats.submit(std::move(message), key, [=](const Answer<runtime::Answered>& answer) {
    if (accepted_id->empty()) return respond(answer ? Reply::accepted(key.request_id) : reply_to(answer));
    if (!answer && progress) progress(wire::interaction_error_json(answer.error(), *accepted_id));
  });
}

Answer<> post_interact(Runtime& runtime, Call& call) {
  Input in(call.body);
  const bool waits = in.boolean("wait").value_or(true);
  auto message = read_message(call, in);
  WORLD_NPC_TRY(message);
  const auto key = receipt_key(call, message->pair.user_id, "talk");
  WORLD_NPC_TRY(key);
  std::optional<executor::PlaceResident> presence;
  if (in.get("presence").exists()) {
    const auto read = may_place(call).and_then([&] { return read_presence(in.get("presence"), key->owner); });
    WORLD_NPC_TRY(read);
    presence = *read;
  }
  const bool is_backend = call.caller.role == auth::Role::backend;
  auto talk = [message = std::move(*message), key = *key, presence, waits, is_backend, respond = call.respond,
               progress = call.progress](LockedWorld& locked) mutable -> Answer<> {
    WORLD_NPC_TRY(locked.world->find_npc(message.pair.npc_id));
    if (message.is_private == false && locked.world->town()->private_speech && !is_backend)
      return refuse(refused::kForbidden, "speech is private in this world, and only a backend may make a reply public");
    if (presence) WORLD_NPC_TRY(locked.presences.place(*presence));
    if (message.text.empty()) {
      press(locked, message, key, waits, respond);
    } else if (waits) {
      chat(locked, std::move(message), std::move(key), std::move(respond), progress);
    } else {
      chat_without_waiting(locked, std::move(message), key, respond, progress);
    }
    return {};
  };
  return with_resident(runtime, call, key->owner, std::move(talk));
}

Answer<> delete_interact(Runtime& runtime, Call& call) {
  const auto user_id = acting_resident(call, query_text(call, "userId"));
  WORLD_NPC_TRY(user_id);
  const auto end = [pair = Pair{call.params[0], *user_id}, respond = call.respond](LockedWorld& locked) {
    return locked.world->find_npc(pair.npc_id).map([&](NpcId) {
      locked.chats.end(pair);
      (void)locked.world.apply(executor::Choose{pair.npc_id, pair.user_id, executor::Choose::kQuit});
      locked.outbox.after_events([respond] { respond(Reply::empty()); });
    });
  };
  return with_resident(runtime, call, *user_id, end);
}

Answer<> post_say(Runtime& runtime, Call& call) {
  using Kind = runtime::ChatMessage::Kind;
  Input in(call.body);
  const auto line = in.text("text", kMaxFactsCharacters);
  const auto direction = in.text("prompt", kMaxFactsCharacters);
  const runtime::ChatMessage message{.pair = {call.params[0], in.id("userId")},
                                     .text = line.value_or(direction.value_or("")),
                                     .request_id = in.id("requestId"),
                                     .is_private = in.boolean("private"),
                                     .kind = line ? Kind::line : Kind::direction};
  if (message.text.empty() || (line && direction)) in.reject(R"(the body needs either "text" or "prompt")");
  if (has_control_characters(message.text)) in.reject("the words hold a control character");
  if (message.is_private == true && message.pair.user_id.empty()) in.reject(R"("private" needs a "userId")");
  WORLD_NPC_TRY(in.check());
  return receipt_key(call, message.pair.user_id, "talk").map([&](const runtime::Receipts::Key& key) {
    chat(*runtime.lock(), message, key, call.respond, {});
  });
}

// A hold is not stored, so a repeat of one renews it.
Answer<> hold(Runtime& runtime, const Call& call, const executor::HoldNpc& command) {
  const auto locked = runtime.lock();
  return locked->world.apply(command).map(
      [&] { locked->outbox.after_events([respond = call.respond] { respond(Reply::empty()); }); });
}

Answer<> put_hold(Runtime& runtime, Call& call) {
  Input in(call.body);
  in.require({"userId"});
  const double seconds = in.number("seconds", 0.001, kMaxHoldSeconds).value_or(kUsualHoldSeconds);
  const executor::HoldNpc command{call.params[0], in.id("userId"), std::llround(seconds * 1000)};
  return in.check().and_then([&] { return hold(runtime, call, command); });
}

Answer<> delete_hold(Runtime& runtime, Call& call) {
  Input in(call.body);
  std::string user_id = in.id("userId");
  if (user_id.empty()) user_id = query_text(call, "userId");
  if (user_id.empty()) in.reject(R"("userId" is required)");
  return in.check().and_then([&] { return hold(runtime, call, {call.params[0], user_id}); });
}

Answer<> get_prompt(Runtime& runtime, Call& call) {
  if (runtime.setup().is_production) return refuse(refused::kForbidden, "prompts are shown only in development");
  const auto locked = runtime.lock();
  WORLD_NPC_TRY(locked->world->find_npc(call.params[0]));
  JsonWriter out;
  out.begin_object().key("messages").begin_array();
  for (const auto& [role, text] : locked->chats.last_prompt(call.params[0]))
    out.begin_object()
        .field("role", std::array{"system", "user", "assistant"}[index(role)])
        .field("text", text)
        .end_object();
  call.respond(Reply::json(out.end_array().end_object().take()));
  return {};
}

Answer<> post_choose(Runtime& runtime, Call& call) {
  Input in(call.body);
  in.require({"choice"});
  executor::Choose command{.npc_id = call.params[0], .request_id = in.id("requestId")};
  command.choice = static_cast<int>(in.integer("choice", executor::Choose::kQuit, dialogue::kMaxChoices).value_or(0));
  if (command.choice != executor::Choose::kQuit) in.require({"entered"});
  command.entered = in.integer("entered", -kMaxAmount, kMaxAmount).value_or(0);
  const auto user_id = acting_resident(call, in.id("userId"));
  WORLD_NPC_TRY(in.check());
  WORLD_NPC_TRY(user_id);
  command.user_id = *user_id;
  const auto key = receipt_key(call, *user_id, "pick");
  WORLD_NPC_TRY(key);
  return with_resident(runtime, call, *user_id, [command, key = *key, respond = call.respond](LockedWorld& locked) {
    locked.dialogs.choose(command, key, [respond](const auto& answer) { respond(reply_with_event(answer)); });
    return Answer<>();
  });
}

}  // namespace

Routes talk_routes() {
  return {
      {"POST", "/world-npcs/npcs/{id}/choose", Access::resident, post_choose},
      {"POST", "/world-npcs/npcs/{id}/interact", Access::resident, post_interact},
      {"DELETE", "/world-npcs/npcs/{id}/interact", Access::resident, delete_interact},
      {"POST", "/world-npcs/npcs/{id}/say", Access::backend, post_say},
      {"PUT", "/world-npcs/npcs/{id}/hold", Access::backend, put_hold},
      {"DELETE", "/world-npcs/npcs/{id}/hold", Access::backend, delete_hold},
      {"GET", "/world-npcs/npcs/{id}/prompt", Access::backend, get_prompt},
  };
}

}  // namespace world_npc::api
