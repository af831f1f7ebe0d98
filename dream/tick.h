#pragma once

#include <cstdint>

namespace world_npc::dream {

// A reading of Dream's clock.
using Millis = std::int64_t;

// Tick n happens n/120 s after Dream's clock starts. Nothing happens at tick 0.
using Tick = std::int64_t;

inline constexpr Tick kTicksPerSecond = 120;
inline constexpr double kTickSeconds = 1.0 / kTicksPerSecond;

// The last tick that has happened by `ms` on Dream's clock.
[[nodiscard]] constexpr Tick tick_at(std::int64_t ms) { return ms * kTicksPerSecond / 1000; }
// The first millisecond by which `tick` has happened, so that tick_at(ms_at(n)) == n.
[[nodiscard]] constexpr std::int64_t ms_at(Tick tick) { return (tick * 1000 + kTicksPerSecond - 1) / kTicksPerSecond; }

}  // namespace world_npc::dream
