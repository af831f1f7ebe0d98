#pragma once

#include <algorithm>
#include <cstdint>

#include "base/time.h"

namespace world_npc::runtime {

// Says what world time should be. It follows the steady clock, so that small steps of the machine's clock move no one.
class Pacer {
 public:
  Pacer(WorldTime now, double scale, std::int64_t steady_ms, std::int64_t utc_ms)
      : anchor_(now), anchor_steady_ms_(steady_ms), scale_(scale), wall_offset_ms_(utc_ms - steady_ms) {}

  [[nodiscard]] double scale() const { return scale_; }

  [[nodiscard]] WorldTime target(std::int64_t steady_ms) const {
    const double passed = static_cast<double>(steady_ms - anchor_steady_ms_) * scale_;
    return anchor_ + static_cast<WorldTime>(std::min(passed, static_cast<double>(kLatestTime - anchor_)));
  }

  // Real milliseconds until `due`, and at most `limit_ms`.
  [[nodiscard]] std::int64_t wait_ms(WorldTime due, std::int64_t steady_ms, std::int64_t limit_ms) const {
    const auto ahead = static_cast<double>(due - target(steady_ms));
    if (ahead <= 0) return 0;
    return ahead >= scale_ * static_cast<double>(limit_ms) ? limit_ms : static_cast<std::int64_t>(ahead / scale_) + 1;
  }

  void set(WorldTime now, double scale, std::int64_t steady_ms) {
    anchor_ = std::min(now, kLatestTime);
    anchor_steady_ms_ = steady_ms;
    scale_ = scale;
  }

  // How far the wall clock has leapt ahead of the steady one, as it does over a suspend. Negative if it was set back,
  // and 0 if neither.
  std::int64_t take_leap(std::int64_t steady_ms, std::int64_t utc_ms) {
    constexpr std::int64_t kSmallestLeapMs = 5000;
    const std::int64_t leap = utc_ms - steady_ms - wall_offset_ms_;
    if (std::abs(leap) < kSmallestLeapMs) return 0;
    wall_offset_ms_ += leap;
    return leap;
  }

 private:
  WorldTime anchor_;
  std::int64_t anchor_steady_ms_;
  double scale_;
  std::int64_t wall_offset_ms_;
};

}  // namespace world_npc::runtime
