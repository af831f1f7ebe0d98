#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/api/writes.h"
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
JsonWriter begin_export(const executor::World& world, const std::string& user_id) {
  JsonWriter out;
  wire::write_holdings_fields(out.begin_object().field("userId", user_id), world.holdings(user_id));
  if (const executor::Resident* here = world.resident(user_id)) {
    out.key("presence").begin_object().field("mapId", world.town()->graph.map(here->map).id);
    out.field("x", here->at.x).field("y", here->at.y).field("name", here->name);
    out.field_or_null("language", here->language).field_or_null("publicId", here->public_id).end_object();
  }
  return out;
}

std::string finish_export(memory::Tables& tables, const std::string& user_id, JsonWriter out) {
  out.key("events").begin_array();
  for (const memory::KeptEvent& event : tables.events_of(user_id)) out.raw(event.json);
  out.end_array().key("sessions").begin_array();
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

// Needs a Turn.
void respond_from_store(Engine& engine, const wire::Respond& respond,
                        std::function<std::string(memory::Tables&)> read) {
  const auto body = std::make_shared<std::string>();
  engine.read([body, read = std::move(read)](memory::Tables& tables) { *body = read(tables); },
              [&engine, body, respond](bool ok) {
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
    return with_residents(runtime, call, {*user_id}, [&engine = runtime.engine, pair, respond = call.respond] {
      respond_from_store(engine, respond,
                         [pair, begun = begin_export(engine.world(), pair.user_id)](memory::Tables& tables) {
                           return finish_export(tables, pair.user_id, begun);
                         });
      return Answer<>();
    });
  }
  const auto limit = query_integer(call, "limit", 1, kMaxRecalled, 10);
  WORLD_NPC_TRY(limit);
  if (pair.npc_id.empty() || query.empty() || !is_valid_utf8(query))
    return refuse(refused::kInvalidRequest, R"(a search needs both "npcId" and "q", as text)");
  if (count_characters(query) > kMaxQueryCharacters) return refuse(refused::kTooLarge, "\"q\" is over 1000 characters");
  const Engine::Turn turn(runtime.engine);
  const executor::Resident* here = runtime.engine.world().resident(*user_id);
  const Language language = runtime.engine.world().town()->language_for(here != nullptr ? here->language : "");
  respond_from_store(runtime.engine, call.respond,
                     [pair, query, limit = static_cast<std::size_t>(*limit), language](memory::Tables& tables) {
                       return recall_json(tables, pair, query, limit, language);
                     });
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
  const auto erase = [&runtime, user_id = *user_id, is_whole = scope == "all", respond = call.respond] {
    if (const auto allowed = runtime.engine.may_write(); !allowed)
      return respond(wire::Reply::refused(allowed.error()));
    runtime.erase(user_id, is_whole, respond);
  };
  const Engine::Turn turn(runtime.engine);
  // Records that cannot be read, being damaged, must go too.
  runtime.residents.load({*user_id}, [erase](const Answer<>& /*loaded*/) { erase(); });
  return {};
}

}  // namespace world_npc::api
