#include <algorithm>

#include "director/rule_table.h"
#include "director/waves.h"
#include "hosting/matches/body.h"
#include "hosting/matches/match.h"

namespace world_npc::matches {
namespace {

using director::Stage;
using director::WaveState;

constexpr std::int64_t kMaxHeadCount = 1'000'000'000;
// So that a game can write "all of them" as its language's largest safe integer.
constexpr std::int64_t kMaxAsked = 1LL << 53;

std::string_view name_of(Stage stage) { return director::kStageNames.at(static_cast<std::size_t>(stage)); }

Stage read_stage(const Json& name) {
  const auto* found = std::ranges::find(director::kStageNames, name.text());
  return static_cast<Stage>(found == director::kStageNames.end() ? 0 : found - director::kStageNames.begin());
}

class WaveMatch final : public Match {
 public:
  WaveMatch(const director::WaveRules& rules, std::int64_t players) : schedule_(rules) { schedule_.begin(players); }

  Answer<std::string> tick(const Json& json) override {
    const WaveState& state = schedule_.state();
    Body body(json);
    const std::int64_t give_back = body.integer("giveBack", 0, kMaxAsked).value_or(0);
    const std::int64_t taken_from = body.integer("giveBackIndex", 1, kMaxAsked).value_or(state.index);
    const double dt = body.dt();
    const std::int64_t alive = body.integer("alive", 0, kMaxHeadCount).value_or(state.alive);
    const std::int64_t players = body.integer("players", 0, kMaxHeadCount).value_or(state.players);
    const std::int64_t most = body.integer("take", 0, kMaxAsked).value_or(0);
    const bool stops = body.boolean("stop").value_or(false);
    if (const auto sound = body.check(); !sound) return fail(sound.error());

    if (stops) schedule_.stop();
    if (taken_from == state.index) schedule_.give_back(give_back);
    const bool changed = schedule_.tick(dt, alive, players);
    const std::int64_t taken = schedule_.take(most);

    JsonWriter out;
    write_summary(out.begin_object());
    write_events(out.field("taken", taken), changed);
    return out.end_object().take();
  }

  void write_summary(JsonWriter& out) const override {
    write_wave(out);
    out.field("remaining", schedule_.remaining()).field("strength", schedule_.strength());
    out.field("daylight", schedule_.daylight()).field("secondsLeft", schedule_.seconds_left());
  }

  void write_details(JsonWriter& out) const override {
    write_workings(out);
    write_setup(out);
  }

  void write_opening(JsonWriter& out) const override { write_events(out, true); }

  void write_setup(JsonWriter& out) const override { director::write_rules(out.key("rules"), schedule_.rules()); }

  void write_progress(JsonWriter& out) const override {
    write_wave(out);
    write_workings(out);
  }

  void restore(const Json& progress, bool /*after_crash*/) override {
    schedule_ = director::WaveSchedule(schedule_.rules(), {.stage = read_stage(progress["stage"]),
                                                           .index = progress["index"].integer(),
                                                           .stage_seconds = progress["stageSeconds"].number(),
                                                           .players = progress["players"].integer(),
                                                           .alive = progress["alive"].integer(),
                                                           .budget = progress["budget"].integer(),
                                                           .sent = progress["sent"].integer(),
                                                           .owed = progress["owed"].number(),
                                                           .idle_seconds = progress["idleSeconds"].number(),
                                                           .overtime = progress["overtime"].boolean()});
  }

 private:
  void write_wave(JsonWriter& out) const {
    const WaveState& state = schedule_.state();
    out.field("stage", name_of(state.stage)).field("index", state.index);
    out.field("budget", state.budget).field("sent", state.sent).field("overtime", state.overtime);
  }

  void write_workings(JsonWriter& out) const {
    const WaveState& state = schedule_.state();
    out.field("stageSeconds", state.stage_seconds).field("players", state.players).field("alive", state.alive);
    out.field("owed", state.owed).field("idleSeconds", state.idle_seconds);
  }

  void write_events(JsonWriter& out, bool stage_changed) const {
    const WaveState& state = schedule_.state();
    out.key("events").begin_array();
    if (stage_changed) {
      out.begin_object().field("type", "stage_changed").field("stage", name_of(state.stage));
      out.field("index", state.index).end_object();
      if (state.stage == Stage::done) out.begin_object().field("type", "finished").end_object();
    }
    out.end_array();
  }

  director::WaveSchedule schedule_;
};

}  // namespace

Answer<std::unique_ptr<Match>> make_waves(const Json& json, const director::WaveRules& defaults) {
  Body body(json);
  director::WaveRules rules = defaults;
  std::vector<std::string> warnings = body.rules(rules);
  const std::int64_t players = body.integer("players", 0, kMaxHeadCount).value_or(1);
  if (const auto sound = body.check(); !sound) return fail(sound.error());
  auto match = std::make_unique<WaveMatch>(rules, players);
  match->warnings = std::move(warnings);
  return match;
}

}  // namespace world_npc::matches
