#pragma once

#include <cstdint>

namespace world_npc::executor {

struct Options {
  std::uint64_t seed = 1;
  bool has_model = false;
  std::int64_t replan_cooldown_ms = 300'000;
  bool social_enabled = true;
  std::int64_t social_cooldown_ms = 30'000;
  // When no more NPCs than this hear a notice, it concerns them all. The default is for recordings that lack it.
  std::uint64_t small_audience = UINT64_MAX;
};

}  // namespace world_npc::executor
