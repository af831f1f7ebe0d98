#pragma once

#include <chrono>
#include <cstdint>
#include <functional>

namespace world_npc {

// The machine's two clocks, unless a test gives its own. Both are read from any thread.
struct Clock {
  template <class Standard>
  static std::int64_t read_ms() {
    return std::chrono::duration_cast<std::chrono::milliseconds>(Standard::now().time_since_epoch()).count();
  }

  std::function<std::int64_t()> steady_ms = read_ms<std::chrono::steady_clock>;
  std::function<std::int64_t()> utc_ms = read_ms<std::chrono::system_clock>;  // Since 1970.
};

}  // namespace world_npc
