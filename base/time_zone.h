#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "base/result.h"
#include "base/time.h"

namespace world_npc {

// A moment that someone wrote, both as an instant and as the town's clock would show it.
struct Moment {
  WorldTime instant = 0;
  CalendarTime reading;
};

// A zone of the system's database; UTC by default. Cheap to copy, and safe from any thread.
class TimeZone {
 public:
  // A stretch of time in which the clocks do not change.
  struct Period {
    WorldTime begin = 0;
    WorldTime end = 0;
    std::int64_t offset_ms = 0;
  };

  // In any letter case.
  [[nodiscard]] static std::optional<TimeZone> find(std::string_view name);
  [[nodiscard]] static std::vector<std::string_view> known_names();

  [[nodiscard]] std::string_view name() const;
  [[nodiscard]] Period period_at(WorldTime time) const;
  // A reading that the clocks skip gives the gap's end, and one that they repeat gives the first.
  [[nodiscard]] WorldTime instant_of(CalendarTime reading) const;

  // ISO 8601 (without an offset: in this zone) or Unix milliseconds, from 1970 to 2999.
  [[nodiscard]] Result<Moment> parse(std::string_view text) const;

  friend bool operator==(TimeZone, TimeZone) = default;

 private:
  struct Rules;
  const Rules* rules_ = nullptr;  // Kept for as long as the process lives.
};

}  // namespace world_npc
