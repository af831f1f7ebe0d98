#pragma once

#include <cstdint>

// In metres and seconds. docs/director.md explains each rule, and rule_table.cpp holds its range.
namespace world_npc::director {

struct Rules {
  double peak_per_player = 12;
  double build_up_per_player = 5;
  double relax_per_player = 1.5;
  std::int64_t absolute_cap = 60;  // 0 lifts it.
  std::int64_t spawn_burst = 3;    // 0 lifts it.

  double peak_stress = 0.75;
  double relax_break_stress = 0.9;  // 0 turns it off.
  double sustain_seconds = 4;
  double fade_seconds = 8;
  double relax_seconds = 30;
  double relax_distance = 60;

  double spawn_ahead = 40;
  double spawn_min_distance = 18;
  double spawn_max_distance = 70;
  double behind_fraction = 0.2;
  double spawn_interval = 0.5;
  double reclaim_interval = 2;
  bool spawn_out_of_sight = true;
  bool thin_spawn_points = false;

  double stress_decay = 0.08;
  double stress_per_threat = 0.05;
  double stress_per_damage = 1.4;
  double stress_threat_radius = 8;
  bool stress_from_worst_player = true;

  bool enabled = true;
};

enum class Style : std::uint8_t { rounds, cycle, clock };

struct WaveRules {
  Style style = Style::rounds;
  std::int64_t count = 10;
  double first_quiet_seconds = 30;
  double quiet_seconds = 30;
  double horde_seconds = 150;
  double wave_base = 16;
  double wave_per_player = 4;
  double growth = 0.25;
  double growth_accel = 0.02;
  double release_base = 1.5;
  double release_growth = 0.12;
  double overtime_seconds = 150;
  std::int64_t straggler_count = 3;  // 0 turns it off.
  double straggler_seconds = 30;
  double twilight_seconds = 10;
};

}  // namespace world_npc::director
