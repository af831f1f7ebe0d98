#pragma once

#include <cstdint>
#include <random>

namespace world_npc {

// Drawn by the system, for a name that no other process will choose.
[[nodiscard]] inline std::int64_t unique_number() {
  std::random_device source;
  return std::uniform_int_distribution<std::int64_t>(1, INT64_MAX)(source);
}

}  // namespace world_npc
