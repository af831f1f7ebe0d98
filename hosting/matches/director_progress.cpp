#include "hosting/matches/director_progress.h"

#include <algorithm>
#include <cmath>

#include "hosting/matches/body.h"

namespace world_npc::matches {
namespace {

using director::Player;
using director::State;

constexpr std::array<std::pair<std::string_view, std::int64_t State::*>, 5> kCounters{{
    {"spawned", &State::spawned},
    {"spawnedBehind", &State::spawned_behind},
    {"refusedPlacements", &State::refused_placements},
    {"refusedOrders", &State::refused_orders},
    {"expiredOrders", &State::expired_orders},
}};

director::Phase read_phase(const Json& name) {
  const auto* found = std::ranges::find(director::kPhaseNames, name.text());
  return static_cast<director::Phase>(found == director::kPhaseNames.end() ? 0 : found - director::kPhaseNames.begin());
}

std::optional<double> read_timer(const Json& value) {
  return value.is_number() ? std::optional(value.number()) : std::nullopt;
}

void write_reading(JsonWriter& out, const Player::Reading& reading) {
  write_position(out.begin_object().field("health", reading.health).key("position"), reading.position);
  out.end_object();
}

Player::Reading read_reading(const Json& written) {
  const Json at = written["position"];
  return {{at.at(0).number(), at.at(1).number(), at.at(2).number()}, written["health"].number()};
}

void write_orders(JsonWriter& out, const director::Orders& orders) {
  out.begin_object().field("first", orders.first).field("next", orders.next).key("pending").begin_array();
  for (const auto& [id, ordered_at] : orders.pending) out.begin_array().value(id).value(ordered_at).end_array();
  out.end_array().array_field("ownEnemies", orders.own_enemies).end_object();
}

director::Orders read_orders(const Json& written) {
  const auto whole = [](const Json& value) { return static_cast<std::uint64_t>(value.integer()); };
  director::Orders orders{whole(written["first"]), whole(written["next"])};
  for (const Json& order : written["pending"]) orders.pending.push_back({whole(order.at(0)), order.at(1).number()});
  for (const Json& key : written["ownEnemies"]) orders.own_enemies.push_back(whole(key));
  return orders;
}

}  // namespace

void write_counters(JsonWriter& out, const State& state) {
  for (const auto& [name, counter] : kCounters) out.field(name, state.*counter);
}

void write_state(JsonWriter& out, const State& state) {
  out.field("time", state.now).field("phase", name_of(state.phase)).field("phaseSeconds", state.phase_seconds);
  if (state.last_spawn_pass) out.field("lastSpawnPass", *state.last_spawn_pass);
  if (state.last_reclaim_pass) out.field("lastReclaimPass", *state.last_reclaim_pass);
  write_counters(out.field("enemies", state.enemies), state);
  write_orders(out.key("orders"), state.orders);
  out.key("players").begin_array();
  for (const Player& player : state.players) {
    out.begin_object().field("id", player.id).field("stress", player.stress).field("travel", player.travel);
    write_reading(out.key("reported"), player.reported);
    if (player.at_last_tick) write_reading(out.key("atLastTick"), *player.at_last_tick);
    out.end_object();
  }
  out.end_array();
}

State read_state(const Json& written) {
  State state{.now = written["time"].number(),
              .phase = read_phase(written["phase"]),
              .phase_seconds = written["phaseSeconds"].number(),
              .last_spawn_pass = read_timer(written["lastSpawnPass"]),
              .last_reclaim_pass = read_timer(written["lastReclaimPass"]),
              .orders = read_orders(written["orders"]),
              .enemies = written["enemies"].integer()};
  for (const auto& [name, counter] : kCounters) state.*counter = written[name].integer();
  for (const Json& player : written["players"]) {
    const Json before = player["atLastTick"];
    state.players.push_back({player["id"].string(), read_reading(player["reported"]),
                             before.exists() ? std::optional(read_reading(before)) : std::nullopt,
                             player["stress"].number(), player["travel"].number()});
  }
  return state;
}

void History::record(const director::Director& director) {
  const State& state = director.state();
  if (!samples_.empty() && samples_.back().phase == state.phase &&
      std::floor(samples_.back().time) == std::floor(state.now)) {
    return;
  }
  if (samples_.size() >= kMaxSamples) samples_.pop_front();
  samples_.push_back({state.now, director.stress(), state.phase, static_cast<std::int32_t>(director.target()),
                      static_cast<std::int32_t>(state.enemies)});
}

void History::write(JsonWriter& out) const {
  out.begin_array();
  for (const Sample& sample : samples_) {
    out.begin_object().field("time", sample.time).field("phase", name_of(sample.phase)).field("stress", sample.stress);
    out.field("target", sample.target).field("enemies", sample.enemies).end_object();
  }
  out.end_array();
}

void History::restore(const Json& written) {
  for (const Json& sample : written) {
    samples_.push_back({sample["time"].number(), sample["stress"].number(), read_phase(sample["phase"]),
                        static_cast<std::int32_t>(sample["target"].integer()),
                        static_cast<std::int32_t>(sample["enemies"].integer())});
  }
}

}  // namespace world_npc::matches
