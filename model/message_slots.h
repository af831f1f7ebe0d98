#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>

namespace world_npc::model {

// How many messages are sent at once. A server with too few slots queues the rest itself, where their time runs out
// unseen, so fewer are sent when they time out behind each other. Each call was sent while `ahead` other messages
// were under way. Pure.
class MessageSlots {
 public:
  MessageSlots(int most, std::int64_t timeout_ms) : most_(most), slots_(most), half_timeout_ms_(timeout_ms / 2) {}

  [[nodiscard]] int count() const { return slots_; }

  void answered(std::int64_t took_ms, int ahead) {
    suspicion_ = std::max(suspicion_ - 1, 0);
    // As many as would be answered in good time even if they all took turns.
    const std::int64_t harmless = (ahead + 1) * half_timeout_ms_ / std::max<std::int64_t>(took_ms, 1);
    if (harmless >= most_) calls_before_trying_more_ = kFewestCallsBeforeTryingMore;
    if (harmless > slots_) return resize(harmless);
    if (slots_ == most_ || ahead + 1 < slots_ || ++calls_at_this_size_ < calls_before_trying_more_) return;
    resize(slots_ + 1);
    suspicion_ = slots_ + kAnswersThatClearSuspicion;  // One timeout ends a try.
  }

  void timed_out(std::int64_t took_ms, int ahead) {
    if (took_ms < half_timeout_ms_ || ahead >= slots_) return;
    // One alone proves nothing: any server has the odd slow call.
    if (std::exchange(suspicion_, kAnswersThatClearSuspicion) == 0) return;
    if (ahead == 0) return resize(2 * slots_);  // Queueing is not the cause.
    resize((ahead + 1) * 2 / 3);
    calls_before_trying_more_ = std::min(2 * calls_before_trying_more_, kMostCallsBeforeTryingMore);
  }

 private:
  static constexpr int kAnswersThatClearSuspicion = 3;
  // A try that fails wastes calls.
  static constexpr int kFewestCallsBeforeTryingMore = 32;
  static constexpr int kMostCallsBeforeTryingMore = 512;

  void resize(std::int64_t slots) {
    slots_ = static_cast<int>(std::min<std::int64_t>(slots, most_));
    calls_at_this_size_ = 0;
  }

  int most_;
  int slots_;
  std::int64_t half_timeout_ms_;
  int suspicion_ = 0;
  int calls_at_this_size_ = 0;
  int calls_before_trying_more_ = kFewestCallsBeforeTryingMore;
};

}  // namespace world_npc::model
