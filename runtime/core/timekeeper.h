#pragma once

#include <vector>

#include "runtime/core/pacer.h"
#include "runtime/core/recorded_world.h"
#include "runtime/core/setup.h"

namespace world_npc::runtime {

// Moves the world's time along with the machine's clock, or as a test or a simulation says.
class Timekeeper {
 public:
  Timekeeper(const Setup& setup, RecordedWorld& world);

  [[nodiscard]] std::int64_t steady_ms() const { return setup_.clock.steady_ms(); }
  [[nodiscard]] std::int64_t utc_ms() const { return setup_.clock.utc_ms(); }
  // For deciding that stored data has expired: a wall clock that leaps ahead does not move it.
  [[nodiscard]] std::int64_t expiry_utc_ms() const { return std::min(utc_ms(), steady_ms() + first_offset_ms_); }
  // For rules that go by real time.
  [[nodiscard]] std::int64_t real_ms() const { return setup_.is_offline ? world_->now() : steady_ms(); }
  [[nodiscard]] std::int64_t lag_ms() const;
  // Real milliseconds until the world's next timer, and at most `limit_ms`.
  [[nodiscard]] std::int64_t wait_ms(std::int64_t limit_ms) const;

  // Fires a few of the timers that are due. True if none is left.
  bool catch_up();
  // Works off what a command has set going, so that its answer finds a small town already changed.
  void follow_through();
  // Runs one slice. True once the world is at `time`.
  bool step_towards(WorldTime time);
  // Jumps if the wall clock has.
  void follow_wall_clock();

  void jump(const executor::Jump& command);
  void set_scale(double scale);
  // Gives the time that the world must now run through to.
  WorldTime skip_ahead(std::int64_t ms);
  // Stops or goes on as the world's clock is frozen or not.
  void follow_pace();
  // For when a load has moved world time.
  void go_on_from_here() { pacer_.set(world_->now(), is_stopped_ ? 0 : world_->pace().time_scale, steady_ms()); }
  void stop() {
    is_stopped_ = true;
    go_on_from_here();
  }

 private:
  const Setup& setup_;
  RecordedWorld& world_;
  Pacer pacer_;
  bool is_stopped_ = false;
  std::int64_t first_offset_ms_;
  std::vector<Record> ended_by_leap_;  // Of the last leap ahead, in case the clock comes back.
};

}  // namespace world_npc::runtime
