#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/runtime/runtime.h"
#include "service/wire/holdings.h"

namespace world_npc::api {
namespace {

using runtime::Engine;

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
JsonWriter begin_export(Engine& engine, const std::string& user_id) {
  const Engine::Turn turn(engine);
  const executor::World& world = engine.world();
  JsonWriter out;
  wire::write_holdings_fields(out.begin_object().field("userId", user_id), world.holdings(user_id));
  if (const executor::Resident* here = world.resident(user_id)) {
    out.key("presence").begin_object().field("mapId", world.town()->graph.map(here->map).id);
    out.field("x", here->at.x).field("y", here->at.y).field("name", here->name);
    out.field_or_null("language", here->language).end_object();
  }
  return out;
}

std::string finish_export(memory::Tables& tables, const std::string& user_id, JsonWriter out) {
  out.key("sessions").begin_array();
  for (const memory::HeldTalk& talk : tables.export_talk(user_id)) {
    out.begin_object().field("npcId", talk.npc_id).field("summary", talk.public_summary);
    write_turns(out.field("privateSummary", talk.private_summary).key("turns"), talk.turns);
    out.end_object();
  }
  return out.end_array().end_object().take();
}

std::string recall_json(memory::Tables& tables, const Pair& pair, const std::string& query, std::size_t limit,
                        const Language& language) {
  JsonWriter out;
  write_turns(out.begin_object().key("recalled"), tables.recall(pair, query, limit, language));
  return out.end_object().take();
}

Language language_of(Engine& engine, const std::string& user_id) {
  const Engine::Turn turn(engine);
  const executor::Resident* here = engine.world().resident(user_id);
  return engine.world().town()->language_for(here != nullptr ? here->language : "");
}

void respond_from_store(Engine& engine, const Call& call, std::function<std::string(memory::Tables&)> read) {
  const auto body = std::make_shared<std::string>();
  const Engine::Turn turn(engine);
  engine.read([body, read = std::move(read)](memory::Tables& tables) { *body = read(tables); },
              [&engine, body, respond = call.respond](bool ok) {
                respond(ok ? wire::Reply::json(std::move(*body)) : wire::Reply::refused(engine.storage_failed()));
              });
}

}  // namespace

Answer<> get_memory(Runtime& runtime, Call& call) {
  const auto user_id = acting_resident(call, call.params[0]);
  WORLD_NPC_TRY(user_id);
  const Pair pair{std::string(query_text(call, "npcId")), *user_id};
  const std::string query(query_text(call, "q"));
  if (pair.npc_id.empty() && query.empty()) {
    respond_from_store(runtime.engine, call,
                       [pair, begun = begin_export(runtime.engine, *user_id)](memory::Tables& tables) {
                         return finish_export(tables, pair.user_id, begun);
                       });
    return {};
  }
  const auto limit = query_integer(call, "limit", 1, kMaxRecalled, 10);
  WORLD_NPC_TRY(limit);
  if (pair.npc_id.empty() || query.empty() || !is_valid_utf8(query))
    return refuse(refused::kInvalidRequest, R"(a search needs both "npcId" and "q", as text)");
  if (count_characters(query) > kMaxQueryCharacters) return refuse(refused::kTooLarge, "\"q\" is over 1000 characters");
  respond_from_store(
      runtime.engine, call,
      [pair, query, limit = static_cast<std::size_t>(*limit), language = language_of(runtime.engine, *user_id)](
          memory::Tables& tables) { return recall_json(tables, pair, query, limit, language); });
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
  // Erasing more than was asked for cannot be taken back.
  if (!query_text(call, "npcId").empty())
    return refuse(refused::kInvalidRequest, "an erase covers every NPC, and takes no \"npcId\"");
  const Engine::Turn turn(runtime.engine);
  WORLD_NPC_TRY(runtime.engine.may_write());
  runtime.erase(*user_id, scope == "all", call.respond);
  return {};
}

}  // namespace world_npc::api
