#pragma once

#include <algorithm>
#include <cstdint>

namespace world_npc::model {

// Decides when a failing server is left alone. Times are on the steady clock.
class Breaker {
 public:
  explicit Breaker(std::int64_t first_pause_ms) : first_pause_ms_(first_pause_ms), next_pause_ms_(first_pause_ms) {}

  [[nodiscard]] bool paused() const { return paused_; }
  [[nodiscard]] std::int64_t probe_at() const { return probe_at_; }

  // Only a probe ends a pause: an answer to an older call says nothing about a limit reached since.
  void answered(bool probe) {
    failures_ = 0;
    if (!probe) return;
    paused_ = false;
    next_pause_ms_ = first_pause_ms_;
  }

  // A request has ended without the server answering it.
  void failed(bool probe, std::int64_t now) {
    if (probe || (!paused_ && ++failures_ >= kFailuresBeforePause)) pause(now, 0);
  }

  void pause(std::int64_t now, std::int64_t at_least_ms) {
    probe_at_ = std::max(probe_at_, now + std::max(at_least_ms, next_pause_ms_));
    next_pause_ms_ = std::min(next_pause_ms_ * 2, kLongestPauseMs);
    paused_ = true;
  }

 private:
  static constexpr int kFailuresBeforePause = 3;
  static constexpr std::int64_t kLongestPauseMs = 300'000;

  std::int64_t first_pause_ms_;
  std::int64_t next_pause_ms_;
  std::int64_t probe_at_ = INT64_MIN;
  int failures_ = 0;
  bool paused_ = false;
};

}  // namespace world_npc::model
