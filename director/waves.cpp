#include "director/waves.h"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace world_npc::director {
namespace {

// On one clock, strength grows by a wave's worth for each quiet's length plus this.
constexpr double kClockWaveSeconds = 60;

double strength_after(const WaveRules& rules, double waves) {
  return 1 + rules.growth * waves + rules.growth_accel * waves * waves;
}

}  // namespace

void WaveSchedule::begin(std::int64_t players) {
  state_ = {.stage = Stage::quiet, .players = std::max<std::int64_t>(players, 1)};
  if (rules_.first_quiet_seconds <= 0) begin_horde();
}

bool WaveSchedule::tick(double dt, std::int64_t alive, std::int64_t players) {
  assert(std::isfinite(dt) && dt >= 0 && alive >= 0);
  if (state_.stage == Stage::idle || state_.stage == Stage::done) return false;
  state_.alive = alive;
  state_.players = std::max<std::int64_t>(players, 1);
  state_.stage_seconds += dt;
  if (state_.stage == Stage::quiet) {
    if (state_.stage_seconds < quiet_length()) return false;
    begin_horde();
    return true;
  }
  const bool ends =
      in_round() ? round_ends_after(dt) : horde_is_timed() && state_.stage_seconds >= rules_.horde_seconds;
  if (ends) end_horde();
  return ends;
}

bool WaveSchedule::round_ends_after(double dt) {
  const double rate =
      rules_.release_base * std::max(0.0, 1 + rules_.release_growth * static_cast<double>(state_.index - 1));
  state_.owed = std::min(state_.owed + rate * dt, static_cast<double>(state_.budget - state_.sent));
  if (state_.sent < state_.budget) return false;
  state_.idle_seconds += dt;
  if (state_.alive == 0) return true;
  // A few that are stuck somewhere should not cost the players their breather.
  const bool only_stragglers =
      state_.alive <= rules_.straggler_count && state_.idle_seconds >= rules_.straggler_seconds;
  state_.overtime = only_stragglers || state_.idle_seconds >= rules_.overtime_seconds;
  return state_.overtime;
}

void WaveSchedule::enter(Stage stage) {
  state_.stage = stage;
  state_.stage_seconds = 0;
}

void WaveSchedule::begin_horde() {
  enter(Stage::horde);
  if (rules_.style != Style::rounds) return;
  const double size = rules_.wave_base + rules_.wave_per_player * static_cast<double>(state_.players - 1);
  state_.budget = std::llround(std::clamp(size * strength(), 1.0, kMaxBudget));
  state_.sent = 0;
  state_.owed = 0;
  state_.idle_seconds = 0;
  state_.overtime = false;
}

void WaveSchedule::end_horde() {
  if (rules_.style == Style::clock || state_.index >= rules_.count) return enter(Stage::done);
  ++state_.index;
  enter(Stage::quiet);
}

std::int64_t WaveSchedule::take(std::int64_t most) {
  const std::int64_t count = std::min({static_cast<std::int64_t>(state_.owed), state_.budget - state_.sent, most});
  if (!in_round() || count <= 0) return 0;
  state_.sent += count;
  state_.owed -= static_cast<double>(count);
  state_.idle_seconds = 0;
  return count;
}

void WaveSchedule::give_back(std::int64_t count) {
  count = std::min(count, state_.sent);
  if (!in_round() || count <= 0) return;
  state_.sent -= count;
  state_.owed += static_cast<double>(count);
}

double WaveSchedule::strength() const {
  if (rules_.style != Style::clock) return strength_after(rules_, static_cast<double>(state_.index - 1));
  if (state_.stage != Stage::horde) return 1;
  return strength_after(rules_, state_.stage_seconds / (rules_.quiet_seconds + kClockWaveSeconds));
}

std::int64_t WaveSchedule::remaining() const {
  if (rules_.style != Style::rounds) return -1;
  return in_round() ? state_.budget - state_.sent + state_.alive : 0;
}

double WaveSchedule::daylight() const {
  if (rules_.style != Style::cycle) return -1;
  if (state_.stage != Stage::quiet) return state_.stage == Stage::done ? 1 : 0;
  const double twilight = std::min(rules_.twilight_seconds, quiet_length() / 2);
  if (twilight <= 0) return 1;
  return std::clamp(std::min(state_.stage_seconds, quiet_length() - state_.stage_seconds) / twilight, 0.0, 1.0);
}

double WaveSchedule::seconds_left() const {
  if (state_.stage == Stage::quiet) return quiet_length() - state_.stage_seconds;
  return state_.stage == Stage::horde && horde_is_timed() ? rules_.horde_seconds - state_.stage_seconds : -1;
}

double WaveSchedule::quiet_length() const {
  return state_.index == 1 ? rules_.first_quiet_seconds : rules_.quiet_seconds;
}

bool WaveSchedule::horde_is_timed() const { return rules_.style != Style::rounds && rules_.horde_seconds > 0; }

}  // namespace world_npc::director
