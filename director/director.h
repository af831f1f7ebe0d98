#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "director/orders.h"
#include "director/rules.h"
#include "director/terrain.h"

// Paces a fight. The game owns the enemies; this says how many should live, and where new ones should come from.
// Deterministic: its only time is the `dt` that it is given.
namespace world_npc::director {

// Living enemies and pending orders together. No order is given past it, whatever the rules.
inline constexpr std::size_t kMaxEnemies = 4096;

enum class Phase : std::uint8_t { build_up, sustain, fade, relax };
inline constexpr std::array<std::string_view, 4> kPhaseNames{"build_up", "sustain", "fade", "relax"};

struct Setup {
  Rules rules;                          // Each in range, and with no conflict.
  std::vector<std::string> population;  // Kinds, ordered in turn.
  std::vector<Vec3> spawn_points;
  std::vector<Vec3> route;
};

struct PlayerReport {
  std::string id;
  Vec3 position;
  std::optional<double> health;  // Clamped to 0..1. If left out, as it was, or 1.
};

struct Report {
  double dt = 0;                      // Finite, and not negative.
  std::vector<PlayerReport> players;  // One that is left out stands as last reported.
  std::vector<std::string> forget;    // Applied before `players`.
  std::vector<Enemy> enemies;         // All that live.
  std::vector<OrderId> refused;
  std::vector<std::size_t> seen;  // Positions in Setup::spawn_points.
};

struct Spawn {
  OrderId order = 0;
  std::size_t kind = 0;  // A position in Setup::population.
  Vec3 position;
};

struct Outcome {
  std::optional<Phase> left_phase;
  std::vector<Spawn> spawns;
  std::vector<std::size_t> reclaim;  // Positions in Report::enemies.
};

struct Player {
  struct Reading {
    Vec3 position;
    double health = 1;
  };

  std::string id;
  Reading reported;
  std::optional<Reading> at_last_tick;
  double stress = 0;
  double travel = 0;
};

// All that changes. A director made from a copy goes on as the first would have.
struct State {
  double now = 0;
  Phase phase = Phase::build_up;
  double phase_seconds = 0;
  std::optional<double> last_spawn_pass;
  std::optional<double> last_reclaim_pass;
  std::vector<Player> players;
  Orders orders;
  std::int64_t enemies = 0;  // In the last report.

  std::int64_t spawned = 0;  // Orders, less those refused.
  std::int64_t spawned_behind = 0;
  std::int64_t refused_placements = 0;  // Passes that ended for want of a legal point.
  std::int64_t refused_orders = 0;
  std::int64_t expired_orders = 0;
};

class Director {
 public:
  explicit Director(Setup setup, State state = {});

  Outcome tick(const Report& report);

  [[nodiscard]] const Setup& setup() const { return setup_; }
  [[nodiscard]] const State& state() const { return state_; }
  void restore(State state) { state_ = std::move(state); }

  // The party's.
  [[nodiscard]] double stress() const;
  [[nodiscard]] double travel() const;
  // How many enemies should be alive.
  [[nodiscard]] std::int64_t target() const;
  // Living enemies and pending orders.
  [[nodiscard]] std::int64_t alive() const;
  // Spawn points, after thinning.
  [[nodiscard]] std::size_t usable_points() const { return points_.size(); }

 private:
  void take_report(const Report& report);
  void feel(Player& player, const Report& report) const;
  [[nodiscard]] Phase next_phase() const;
  void enter(Phase phase);
  [[nodiscard]] double per_player() const;
  [[nodiscard]] std::optional<double> party_flow() const;
  [[nodiscard]] std::vector<Spawn> spawn_pass(const Report& report);
  [[nodiscard]] std::vector<std::size_t> reclaim_pass(const Report& report) const;

  Setup setup_;
  Route route_;
  std::vector<SpawnPoint> points_;
  State state_;
};

}  // namespace world_npc::director
