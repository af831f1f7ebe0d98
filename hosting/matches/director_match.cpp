#include "director/rule_table.h"
#include "hosting/matches/director_input.h"
#include "hosting/matches/director_progress.h"
#include "hosting/matches/match.h"

namespace world_npc::matches {
namespace {

// More than the ticks that a crash loses can have used.
constexpr director::OrderId kOrdersSkippedByACrash = 1ULL << 32;

void write_positions(JsonWriter& out, const std::vector<director::Vec3>& positions) {
  out.begin_array();
  for (const director::Vec3 position : positions) write_position(out, position);
  out.end_array();
}

// As the game wrote them, so that a number stays a number. `indexes` are in rising order.
void write_enemy_ids(JsonWriter& out, const Json& enemies, std::span<const std::size_t> indexes) {
  out.begin_array();
  std::size_t index = 0;
  for (const Json& enemy : enemies) {
    if (indexes.empty()) break;
    if (index++ != indexes.front()) continue;
    out.raw(enemy["id"].dump());
    indexes = indexes.subspan(1);
  }
  out.end_array();
}

class DirectorMatch final : public Match {
 public:
  explicit DirectorMatch(director::Setup setup) : director_(std::move(setup)) {}

  [[nodiscard]] const director::Setup& setup() const { return director_.setup(); }

  void go_on_from(const DirectorMatch& earlier) {
    director_.restore(earlier.director_.state());
    history_ = earlier.history_;
    answers = earlier.answers;
  }

  // The earlier match's enemies may still live, and must not pass for this one's.
  void number_orders_after(const DirectorMatch& earlier) {
    const director::OrderId next = earlier.director_.state().orders.next;
    director_.restore({.orders = {.first = next, .next = next}});
  }

  Answer<std::string> tick(const Json& json) override {
    Body body(json);
    const auto report = read_report(body, director_);
    if (!report) return fail(report.error());
    const director::Outcome outcome = director_.tick(*report);
    history_.record(director_);

    JsonWriter out;
    write_pace(out.begin_object());
    write_spawns(out.key("spawns"), outcome);
    write_enemy_ids(out.key("reclaim"), body.get("enemies"), outcome.reclaim);
    write_events(out.key("events"), outcome);
    return out.end_object().take();
  }

  void write_summary(JsonWriter& out) const override {
    const director::State& state = director_.state();
    write_pace(out);
    out.field("time", state.now).field("enemies", state.enemies).field("playerCount", state.players.size());
  }

  void write_details(JsonWriter& out) const override {
    const director::State& state = director_.state();
    out.field("phaseSeconds", state.phase_seconds).field("pendingOrders", state.orders.pending.size());
    write_counters(out.field("usablePoints", director_.usable_points()), state);
    out.key("players").begin_array();
    for (const director::Player& player : state.players) {
      write_position(out.begin_object().field("id", player.id).key("position"), player.reported.position);
      out.field("health", player.reported.health).field("stress", player.stress).field("travel", player.travel);
      out.end_object();
    }
    write_setup(out.end_array());
  }

  void write_history(JsonWriter& out) const override { history_.write(out.key("samples")); }

  void write_setup(JsonWriter& out) const override {
    director::write_rules(out.key("rules"), setup().rules);
    out.array_field("population", setup().population);
    write_positions(out.key("spawnPoints"), setup().spawn_points);
    write_positions(out.key("route"), setup().route);
  }

  void write_progress(JsonWriter& out) const override { write_state(out, director_.state()); }

  void restore(const Json& progress, bool after_crash) override {
    director::State state = read_state(progress);
    if (after_crash) state.orders.next += kOrdersSkippedByACrash;
    director_.restore(std::move(state));
    history_.restore(progress["samples"]);
  }

 private:
  void write_pace(JsonWriter& out) const {
    out.field("phase", name_of(director_.state().phase)).field("stress", director_.stress());
    out.field("travel", director_.travel()).field("target", director_.target()).field("alive", director_.alive());
  }

  void write_spawns(JsonWriter& out, const director::Outcome& outcome) const {
    out.begin_array();
    for (const director::Spawn& spawn : outcome.spawns) {
      out.begin_object().field("orderId", std::to_string(spawn.order)).field("kind", setup().population[spawn.kind]);
      write_position(out.key("position"), spawn.position);
      out.end_object();
    }
    out.end_array();
  }

  void write_events(JsonWriter& out, const director::Outcome& outcome) const {
    out.begin_array();
    if (outcome.left_phase) {
      out.begin_object().field("type", "phase_changed").field("from", name_of(*outcome.left_phase));
      out.field("to", name_of(director_.state().phase)).end_object();
    }
    if (!outcome.spawns.empty()) {
      write_position(out.begin_object().field("type", "wave_spawned").key("position"), outcome.spawns.back().position);
      out.field("placed", outcome.spawns.size()).end_object();
    }
    out.end_array();
  }

  director::Director director_;
  History history_;
};

}  // namespace

Answer<std::unique_ptr<Match>> make_director(const Json& json, const director::Rules& defaults, const Match* replaced) {
  const auto* earlier = dynamic_cast<const DirectorMatch*>(replaced);
  Body body(json);
  const bool goes_on = body.boolean("keepState").value_or(false) && earlier != nullptr;
  director::Setup setup = goes_on ? earlier->setup() : director::Setup{defaults};
  std::vector<std::string> warnings = body.rules(setup.rules);
  read_lists(body, setup);
  if (const auto sound = body.check(); !sound) return fail(sound.error());

  auto match = std::make_unique<DirectorMatch>(std::move(setup));
  match->warnings = std::move(warnings);
  if (earlier != nullptr) goes_on ? match->go_on_from(*earlier) : match->number_orders_after(*earlier);
  return match;
}

}  // namespace world_npc::matches
