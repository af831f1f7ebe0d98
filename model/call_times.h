#pragma once

#include <cstdint>
#include <deque>

namespace world_npc::model {

// How long the latest calls of one kind took. Pure. Times are on the steady clock.
class CallTimes {
 public:
  void note(std::int64_t now, std::int64_t took_ms);

  // Both are 0 until a call has ended. Neither is moved much by one odd call, such as the one that loads the model.
  [[nodiscard]] std::int64_t usual_ms() const { return usual_ms_; }
  [[nodiscard]] std::int64_t slow_ms() const { return slow_ms_; }  // Nine in ten took no longer.

 private:
  struct Call {
    std::int64_t ended_at = 0;
    std::int64_t took_ms = 0;
  };

  std::deque<Call> calls_;
  std::int64_t usual_ms_ = 0;
  std::int64_t slow_ms_ = 0;
};

}  // namespace world_npc::model
