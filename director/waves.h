#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "director/rules.h"

namespace world_npc::director {

enum class Stage : std::uint8_t { idle, quiet, horde, done };
inline constexpr std::array<std::string_view, 4> kStageNames{"idle", "quiet", "horde", "done"};

// All that changes. From `budget` on, it describes the latest wave of rounds until the next begins.
struct WaveState {
  Stage stage = Stage::idle;
  std::int64_t index = 1;  // A quiet has the coming horde's.
  double stage_seconds = 0;
  std::int64_t players = 1;
  std::int64_t alive = 0;

  std::int64_t budget = 0;
  std::int64_t sent = 0;
  double owed = 0;
  double idle_seconds = 0;  // With the whole budget sent.
  bool overtime = false;
};

// Says what is due, and spawns nothing. Deterministic: its only time is the `dt` that it is given.
class WaveSchedule {
 public:
  static constexpr double kMaxBudget = 1e9;

  // The rules are each in range, and have no conflict.
  explicit WaveSchedule(const WaveRules& rules, const WaveState& state = {}) : rules_(rules), state_(state) {}

  void begin(std::int64_t players);
  void stop() { state_.stage = Stage::idle; }
  // Whether the stage changed. `alive` includes those taken that have yet to appear.
  bool tick(double dt, std::int64_t alive, std::int64_t players);
  // How many to spawn now.
  std::int64_t take(std::int64_t most);
  // For those taken that could not be spawned. No more counts than this wave has handed out.
  void give_back(std::int64_t count);

  [[nodiscard]] const WaveRules& rules() const { return rules_; }
  [[nodiscard]] const WaveState& state() const { return state_; }
  [[nodiscard]] double strength() const;
  // Each is -1 where the style or stage has no such thing.
  [[nodiscard]] std::int64_t remaining() const;
  [[nodiscard]] double daylight() const;
  [[nodiscard]] double seconds_left() const;

 private:
  [[nodiscard]] bool in_round() const { return rules_.style == Style::rounds && state_.stage == Stage::horde; }
  [[nodiscard]] double quiet_length() const;
  [[nodiscard]] bool horde_is_timed() const;
  bool round_ends_after(double dt);
  void enter(Stage stage);
  void begin_horde();
  void end_horde();

  WaveRules rules_;
  WaveState state_;
};

}  // namespace world_npc::director
