#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/ids.h"
#include "base/time.h"

namespace world_npc {

// Minutes of one day, from `start` up to but not including `end`.
struct Stretch {
  int start = 0;
  int end = kMinutesPerDay;

  [[nodiscard]] bool empty() const { return start >= end; }
  friend bool operator==(Stretch, Stretch) = default;
};

// Each minute of that date which the time from `start` to `end` touches.
[[nodiscard]] inline Stretch part_of_day(CalendarTime start, CalendarTime end, Date date) {
  const auto minute = [&](std::int64_t ms) {
    return static_cast<int>(std::clamp(ms - CalendarTime::at(date, 0).ms, std::int64_t{0}, kMsPerDay) / kMsPerMinute);
  };
  return {minute(start.ms), minute(end.ms + kMsPerMinute - 1)};
}

[[nodiscard]] inline std::string format_stretch(Stretch time) {
  return format_minute(time.start) + "-" + format_minute(time.end);
}

// Equal times mean always open, and `closes` before `opens` runs past midnight.
struct OpeningHours {
  int opens = 0;
  int closes = 0;

  [[nodiscard]] bool always() const { return opens % kMinutesPerDay == closes % kMinutesPerDay; }
  [[nodiscard]] bool covers(Stretch visit) const {
    if (always()) return true;
    return opens < closes ? visit.start >= opens && visit.end <= closes : visit.start >= opens || visit.end <= closes;
  }
  friend bool operator==(OpeningHours, OpeningHours) = default;
};

// A named place with a meaning: the only geography that a model sees.
struct Location {
  std::string id;
  std::string name;
  std::string description;
  std::vector<std::string> tags;  // In lower case.
  bool is_private = false;
  MapId map{};
  std::vector<NodeId> spots;  // Where NPCs stand. Never empty.
  OpeningHours hours;
  std::int64_t wander_ms = 0;  // About how often people here change spots, on the calendar. With 0, never.
  std::string meta;            // The game's own JSON, or empty.
};

}  // namespace world_npc
