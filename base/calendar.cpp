#include "base/calendar.h"

#include <algorithm>
#include <cmath>

namespace world_npc {

const TimeZone::Period& Calendar::period_at(WorldTime time) const {
  if (time < period_.begin || time >= period_.end) {
    period_ = zone_.period_at(time);
    before_period_ = {period_.begin - 1 + zone_.period_at(period_.begin - 1).offset_ms};
  }
  return period_;
}

CalendarTime Calendar::reading(WorldTime time) const {
  if (!clock_) return {time + period_at(time).offset_ms};
  if (clock_->paused) return clock_->reading;
  return {clock_->reading.ms + static_cast<std::int64_t>(static_cast<double>(time - clock_->since) * pace())};
}

CalendarTime Calendar::progress(WorldTime time) const {
  const CalendarTime shown = reading(time);
  return clock_ ? shown : std::max(shown, before_period_);
}

WorldTime Calendar::when(CalendarTime target) const {
  if (!clock_) {
    const WorldTime guess = target.ms - period_.offset_ms;
    const bool in_period = target > before_period_ && guess >= period_.begin && guess < period_.end;
    return in_period ? guess : zone_.instant_of(target);
  }
  if (target <= clock_->reading) return clock_->since;
  if (clock_->paused) return kNever;
  const double wait_ms = std::floor(static_cast<double>(target.ms - clock_->reading.ms) / pace());
  if (wait_ms >= static_cast<double>(kNever - clock_->since)) return kNever;
  WorldTime time = clock_->since + static_cast<std::int64_t>(wait_ms);
  while (reading(time) < target) ++time;  // Rounding must never wake a timer before its minute.
  return time;
}

}  // namespace world_npc
