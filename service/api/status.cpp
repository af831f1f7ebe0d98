#include <fmt/format.h>

#include "service/api/handlers.h"
#include "service/api/input.h"

namespace world_npc::api {
namespace {

constexpr std::size_t kNpcsInStatus = 100;

// Copied out under the lock, and written after it.
struct Readings {
  std::string world_id;
  std::shared_ptr<const Town> town;
  WorldTime now = 0;
  CalendarTime time;
  executor::Pace pace;
  std::int64_t lag_ms = 0;
  executor::Census census;
  std::size_t chats = 0;
  model::Stats model;
  storage::Health storage;
  bool storage_ok = true;
  runtime::ModelCalls::Fallbacks fallbacks;
  std::vector<executor::PastEncounter> encounters;
  std::vector<executor::View> npcs;
};

Readings take_readings(Runtime& runtime) {
  const auto locked = runtime.lock();
  const executor::World& world = *locked->world;
  Readings taken{.world_id = world.id(),
                 .town = world.town(),
                 .now = world.now(),
                 .time = world.calendar().reading(world.now()),
                 .pace = world.pace(),
                 .lag_ms = locked->time.lag_ms(),
                 .census = world.census(),
                 .chats = locked->chats.open(),
                 .model = locked->model.is_available() ? locked->model->stats() : model::Stats{},
                 .storage = locked->setup.store->health(),
                 .fallbacks = locked->model.fallbacks(),
                 .encounters = world.encounters()};
  taken.storage_ok = !locked->outbox.failing() && !taken.storage.failing && taken.storage.damage.empty();
  for (std::size_t npc = 0; npc < taken.town->npcs.size() && taken.npcs.size() < kNpcsInStatus; ++npc) {
    if (auto view = world.view(id_at<NpcId>(npc)); view.present) taken.npcs.push_back(std::move(view));
  }
  return taken;
}

std::size_t pending_plans(const Readings& r) { return r.census.plans_queued + r.census.plans_asked; }

void write_model(JsonWriter& out, const model::Stats& stats, const config::Settings& settings) {
  const auto missing = settings.missing_model_settings();
  out.begin_object()
      .field("calls", stats.calls)
      .field("failures", stats.failures)
      .field("tokensToday", stats.tokens_today);
  out.field_or_null("lastError", stats.last_error).field("inFlight", stats.in_flight).field("queued", stats.queued);
  out.field("paused", stats.paused).array_field("downgrades", stats.downgrades).array_field("missingSettings", missing);
  out.field("dailyTokenBudget", settings.daily_token_budget).key("backgroundTokensLeft");
  stats.background_left ? out.value(*stats.background_left) : out.null();
  out.key("tokensByPurpose").begin_object();
  for (const model::Purpose purpose : model::kPurposes) {
    const auto spent = stats.tokens_today_by_purpose.find(purpose);
    out.field(name(purpose), spent != stats.tokens_today_by_purpose.end() ? spent->second : 0);
  }
  out.end_object().end_object();
}

void write_encounter(JsonWriter& out, const Town& town, const executor::PastEncounter& past) {
  const Location& place = town.location(past.location);
  out.begin_object().array_field("npcIds", std::array{town.npc(past.npcs[0]).id, town.npc(past.npcs[1]).id});
  out.field("locationId", place.id).field("mapId", town.graph.map(place.map).id);
  out.field("at", past.at).field("source", name_of(past.source)).end_object();
}

// Prometheus's text format.
class Metrics {
 public:
  Metrics& family(std::string_view name, std::string_view type, std::string_view help) {
    name_ = fmt::format("world_npc_{}", name);
    text_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help, type);
    return *this;
  }

  template <class Number>
  Metrics& sample(Number value, std::initializer_list<std::pair<std::string_view, std::string_view>> labels = {}) {
    std::string list;
    for (const auto& [label, content] : labels) {
      // JSON escapes the same three characters, once the text is on one line.
      list += fmt::format("{}{}={}", list.empty() ? "{" : ",", label, JsonWriter().value(one_line(content)).take());
    }
    text_ += fmt::format("{}{}{} {}\n", name_, list, list.empty() ? "" : "}", value);
    return *this;
  }

  std::string take() { return std::move(text_); }

 private:
  std::string name_;
  std::string text_;
};

Answer<> get_health(Call& call) {
  call.respond(Reply::json(R"({"ok":true})"));
  return {};
}

Answer<> get_readiness(Call& call) {
  if (call.host->is_ready()) return get_health(call);
  return refuse(refused::kOverloaded, "this node is stopping, or cannot reach the database");
}

Answer<> get_status(Runtime& runtime, Call& call) {
  const config::Settings& settings = call.host->settings();
  const Readings r = take_readings(runtime);
  JsonWriter out;
  out.begin_object().field("worldId", r.world_id).field("env", settings.is_production() ? "production" : "development");
  wire::write_clock_fields(out.field("now", r.now), r.pace, r.time);
  out.field("lagMs", r.lag_ms).field("plannerConfigured", settings.has_model());
  out.field("dialogueConfigured", settings.has_model()).field("socialEnabled", settings.social_enabled);
  out.field("pendingPlans", pending_plans(r)).field("pendingConversations", r.chats + r.census.encounters_pending);
  out.field("npcCount", r.census.model_plans + r.census.fallback_plans + r.census.placements)
      .field("residentCount", r.census.residents);
  out.key("plans").begin_object().field("model", r.census.model_plans).field("fallback", r.census.fallback_plans);
  out.end_object().field("reusedPlans", r.census.reused_plans);
  write_model(out.key("model"), r.model, settings);
  out.key("fallbacks").begin_array();
  for (const auto& [cause, count] : r.fallbacks) {
    out.begin_object()
        .field("purpose", name(cause.first))
        .field("reason", cause.second)
        .field("count", count)
        .end_object();
  }
  out.end_array()
      .key("storage")
      .begin_object()
      .field("ok", r.storage_ok)
      .field("persistent", call.host->is_persistent());
  out.field("turns", r.storage.stored_turns).field("turnLimit", settings.stored_turns);
  out.field_or_null("lastError", r.storage.damage.empty() ? r.storage.last_error : r.storage.damage)
      .end_object()
      .key("encounters")
      .begin_array();
  for (const executor::PastEncounter& past : r.encounters) write_encounter(out, *r.town, past);
  out.end_array().key("npcs").begin_array();
  for (const executor::View& view : r.npcs) wire::write_view(out, *r.town, view);
  call.respond(Reply::json(out.end_array().end_object().take()));
  return {};
}

void add_model_metrics(Metrics& m, const model::Stats& stats) {
  m.family("model_calls_total", "counter", "Attempts to call the model.").sample(stats.calls);
  m.family("model_failures_total", "counter", "Attempts that gave no usable reply.").sample(stats.failures);
  m.family("model_tokens_today", "gauge", "Tokens counted against this UTC day's budget.").sample(stats.tokens_today);
  m.family("model_tokens_total", "counter", "Tokens used.");
  for (const auto& [use, tokens] : stats.totals) {
    m.sample(tokens.input, {{"purpose", name(use.first)}, {"model", use.second}, {"direction", "input"}});
    m.sample(tokens.output, {{"purpose", name(use.first)}, {"model", use.second}, {"direction", "output"}});
  }
}

// No label names a world, so there are as many lines for a million as for one.
void add_host_metrics(Metrics& m, const hosting::Host& host) {
  m.family("worlds", "gauge", "Worlds, asleep or awake.").sample(host.worlds()->counts().all.load());
  m.family("worlds_awake", "gauge", "Worlds that are awake in this process.")
      .sample(host.worlds()->counts().awake.load());
  const storage::Health health = host.store().health();
  m.family("storage_ok", "gauge", "1 unless the list of worlds cannot be written, or is damaged.")
      .sample(!health.failing && health.damage.empty() ? 1 : 0);
  add_model_metrics(m, host.model() != nullptr ? host.model()->stats() : model::Stats{});
}

void add_world_metrics(Metrics& m, const Readings& r) {
  m.family("plans", "gauge", "NPCs by the source of today's plan.");
  m.sample(r.census.model_plans, {{"source", "model"}}).sample(r.census.fallback_plans, {{"source", "fallback"}});
  m.family("residents", "gauge", "Residents who are on a map.").sample(r.census.residents);
  m.family("lag_seconds", "gauge", "How far world time is behind.").sample(static_cast<double>(r.lag_ms) / 1000);
  m.family("pending_plans", "gauge", "Plans waiting for the model.").sample(pending_plans(r));
  m.family("storage_ok", "gauge", "1 unless writes are being refused, or damage has been found.")
      .sample(r.storage_ok ? 1 : 0);
  m.family("stored_turns", "gauge", "Turns of talk in the state file.").sample(r.storage.stored_turns);
  add_model_metrics(m, r.model);
  m.family("fallbacks_total", "counter", "Times that a fallback stood in for the model.");
  for (const auto& [cause, count] : r.fallbacks)
    m.sample(count, {{"purpose", name(cause.first)}, {"reason", cause.second}});
}

Answer<> get_metrics(Call& call) {
  Metrics m;
  if (call.host->worlds() != nullptr && call.world_id.empty()) {
    WORLD_NPC_TRY(may_reach_all_worlds(call));
    add_host_metrics(m, *call.host);
  } else {
    const auto world = enter_world(*call.host, call.world_id, call.caller, Access::monitor);
    WORLD_NPC_TRY(world);
    add_world_metrics(m, take_readings((*world)->runtime()));
  }
  call.respond({.body = m.take(), .content_type = wire::kMetricsText});
  return {};
}

}  // namespace

Routes status_routes() {
  return {
      {"GET", "/healthz", Access::anyone, get_health},
      {"GET", "/readyz", Access::anyone, get_readiness},
      {"GET", "/metrics", Access::monitor, get_metrics},
      {"GET", "/world-npcs/status", Access::monitor, get_status},
      {"GET", "/chat/world-npcs/status", Access::monitor, get_status},
  };
}

}  // namespace world_npc::api
