#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/api/writes.h"
#include "service/wire/holdings.h"
#include "service/wire/minds.h"

#include <fmt/format.h>

namespace world_npc::api {
namespace {

constexpr std::int64_t kMaxRecalled = 100;
constexpr std::size_t kMaxQueryCharacters = 1000;

void write_turns(JsonWriter& out, const std::vector<Turn>& turns) {
  out.begin_array();
  for (const Turn& turn : turns) {
    out.begin_object().field("role", turn.role == TurnRole::user ? "user" : "assistant").field("text", turn.text);
    out.field("at", turn.at).field("private", turn.is_private).end_object();
  }
  out.end_array();
}

// Begins the export with what the running world holds.
JsonWriter begin_export(const executor::World& world, const std::string& user_id) {
  JsonWriter out;
  wire::write_holdings_fields(out.begin_object().field("userId", user_id), world.holdings(user_id));
  wire::write_standing_fields(out, world, user_id);
  if (const executor::Resident* here = world.resident(user_id)) {
    out.key("presence").begin_object().field("mapId", world.town()->graph.map(here->map).id);
    out.field("x", here->at.x).field("y", here->at.y).field("name", here->name);
    out.field_or_null("language", here->language).field_or_null("publicId", here->public_id);
    if (here->view_radius > 0) out.field("viewRadius", here->view_radius);
    out.end_object();
  }
  return out;
}

std::string finish_export(storage::Tables& tables, const std::string& user_id, JsonWriter out) {
  out.key("events").begin_array();
  for (const storage::KeptEvent& event : tables.events_of(user_id)) out.raw(event.json);
  out.end_array().key("sessions").begin_array();
  for (const storage::HeldTalk& talk : tables.export_talk(user_id)) {
    out.begin_object().field("npcId", talk.npc_id).field("summary", talk.public_summary);
    write_turns(out.field("privateSummary", talk.private_summary).key("turns"), talk.turns);
    out.end_object();
  }
  out.end_array().key("saves").begin_array();
  for (const auto& [name, part] : tables.saved_parts_of(user_id))
    out.begin_object().field("name", name).key("part").raw(storage::to_json(part)).end_object();
  return out.end_array().end_object().take();
}

Answer<> export_resident(LockedWorld& locked, const std::string& user_id, const wire::Respond& respond) {
  const auto body = std::make_shared<std::string>();
  locked.outbox.read([body, user_id, begun = begin_export(*locked.world, user_id)](
                         storage::Tables& tables) { *body = finish_export(tables, user_id, begun); },
                     [&locked, body, respond](bool ok) {
                       respond(ok ? Reply::json(std::move(*body)) : Reply::refused(locked.outbox.storage_failed()));
                     });
  return {};
}

void search(LockedWorld& locked, const Pair& pair, const std::string& query, std::size_t limit,
            const wire::Respond& respond) {
  const executor::Resident* here = locked.world->resident(pair.user_id);
  const auto done = [&locked, respond](const std::optional<Session>& found) {
    if (!found) return respond(Reply::refused(locked.outbox.storage_failed()));
    JsonWriter out;
    write_turns(out.begin_object().key("recalled"), found->recalled);
    respond(Reply::json(out.end_object().take()));
  };
  locked.recall.search(pair, query, limit, locked.world->town()->language_for(here != nullptr ? here->language : ""),
                       locked.callbacks.expect(done));
}

Answer<> get_memory(Runtime& runtime, Call& call) {
  const auto user_id = acting_resident(call, call.params[0]);
  WORLD_NPC_TRY(user_id);
  const Pair pair{std::string(query_text(call, "npcId")), *user_id};
  const std::string query(query_text(call, "q"));
  if (pair.npc_id.empty() && query.empty()) {
    return with_resident(runtime, call, *user_id, [user_id = *user_id, respond = call.respond](LockedWorld& locked) {
      return export_resident(locked, user_id, respond);
    });
  }
  const auto limit = query_integer(call, "limit", 1, kMaxRecalled, 10);
  WORLD_NPC_TRY(limit);
  if (pair.npc_id.empty() || query.empty() || !is_valid_utf8(query))
    return refuse(refused::kInvalidRequest, R"(a search needs both "npcId" and "q", as text)");
  if (count_characters(query) > kMaxQueryCharacters) return refuse(refused::kTooLarge, "\"q\" is over 1000 characters");
  search(*runtime.lock(), pair, query, static_cast<std::size_t>(*limit), call.respond);
  return {};
}

Answer<> delete_memory(Runtime& runtime, Call& call) {
  const auto user_id = acting_resident(call, call.params[0]);
  WORLD_NPC_TRY(user_id);
  const std::string_view scope = query_text(call, "scope");
  if (!scope.empty() && scope != "talk" && scope != "all")
    return refuse(refused::kInvalidRequest, R"("scope" must be "talk" or "all")");
  if (scope == "all" && call.caller.role != auth::Role::backend)
    return refuse(refused::kForbidden, "only a backend may erase more than talk");
  const bool is_whole = scope == "all";
  storage::Forgetting talk{*user_id, std::string(query_text(call, "npcId"))};
  // An empty one must not come to mean all.
  if (call.query.contains("npcId") && talk.npc_id.empty())
    return refuse(refused::kInvalidRequest, R"("npcId" is empty)");
  if (call.query.contains("since")) {
    const auto since = runtime.town()->zone.parse(query_text(call, "since"));
    if (!since) return refuse(refused::kInvalidRequest, "\"since\": " + since.error());
    talk.since = since->instant;
  }
  std::string what = is_whole ? "erase-all" : "erase";
  if (!talk.npc_id.empty() || talk.since) {
    if (is_whole) return refuse(refused::kInvalidRequest, R"("scope=all" takes no "npcId" or "since")");
    what = fmt::format("forget/{}/{}", talk.since.value_or(0), talk.npc_id);
  }
  return receipt_key(call, "", what).map([&](const runtime::Receipts::Key& key) {
    runtime.lock()->erase(talk, is_whole, key, responder(call));
  });
}

}  // namespace

Routes memory_routes() {
  return {
      {"GET", "/world-npcs/residents/{userId}/memory", Access::resident, get_memory},
      {"DELETE", "/world-npcs/residents/{userId}/memory", Access::resident, delete_memory},
  };
}

}  // namespace world_npc::api
