#pragma once

#include <optional>

#include "base/time.h"
#include "base/time_zone.h"

namespace world_npc {

// A clock of the game's own: it read `reading` at `since`, and has run at its own pace from there.
struct GameClock {
  double day_length_minutes = kMinutesPerDay;
  WorldTime since = 0;
  CalendarTime reading;
  bool paused = false;
};

// Turns world time into the date and time of day that plans use, and back. For one thread, as it caches.
class Calendar {
 public:
  // Without a game clock, the calendar is the wall clock in `zone`.
  explicit Calendar(TimeZone zone = {}, std::optional<GameClock> clock = {}) : zone_(zone), clock_(clock) {}

  [[nodiscard]] const std::optional<GameClock>& game_clock() const { return clock_; }

  [[nodiscard]] CalendarTime reading(WorldTime time) const;
  // The reading, except that it waits through an hour that daylight saving repeats. It never goes back.
  [[nodiscard]] CalendarTime progress(WorldTime time) const;
  // The first instant at which progress() has reached `target`; kNever if the clock is paused before it.
  [[nodiscard]] WorldTime when(CalendarTime target) const;

 private:
  const TimeZone::Period& period_at(WorldTime time) const;
  [[nodiscard]] double pace() const { return kMinutesPerDay / clock_->day_length_minutes; }

  TimeZone zone_;
  std::optional<GameClock> clock_;
  mutable TimeZone::Period period_;
  mutable CalendarTime before_period_;  // The last reading before the clocks changed.
};

}  // namespace world_npc
