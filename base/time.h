#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace world_npc {

// Unix milliseconds. Drives walking and cooldowns; the time scale speeds it up.
using WorldTime = std::int64_t;

// The end of the year 9999: later than anything, yet a date that every client can hold.
inline constexpr WorldTime kNever = 253'402'300'799'999;
// The start of the year 3000. No clock may be set past it.
inline constexpr WorldTime kLatestTime = 32'503'680'000'000;

inline constexpr int kMinutesPerDay = 1440;
inline constexpr std::int64_t kMsPerMinute = 60'000;
inline constexpr std::int64_t kMsPerDay = kMinutesPerDay * kMsPerMinute;

// Days since 1970-01-01.
enum class Date : std::int32_t {};

[[nodiscard]] constexpr Date operator+(Date date, int days) { return Date{static_cast<std::int32_t>(date) + days}; }
[[nodiscard]] constexpr Date operator-(Date date, int days) { return date + -days; }
// Monday is 0.
[[nodiscard]] constexpr int weekday(Date date) { return (static_cast<int>(date) % 7 + 10) % 7; }

// What the town's clock reads, in milliseconds since it read 1970-01-01 00:00.
struct CalendarTime {
  std::int64_t ms = 0;

  [[nodiscard]] static constexpr CalendarTime at(Date date, int minute) {
    return {static_cast<std::int64_t>(date) * kMsPerDay + minute * kMsPerMinute};
  }
  [[nodiscard]] constexpr Date date() const {
    return Date{static_cast<std::int32_t>((ms >= 0 ? ms : ms - kMsPerDay + 1) / kMsPerDay)};
  }
  [[nodiscard]] constexpr int minute() const { return static_cast<int>((ms - at(date(), 0).ms) / kMsPerMinute); }

  friend constexpr auto operator<=>(CalendarTime, CalendarTime) = default;
};

[[nodiscard]] std::string format_date(Date date);     // 2026-03-05
[[nodiscard]] std::string format_minute(int minute);  // 08:00, up to 24:00

// The minute of the day, 0 to 1440, from 08:00, 8:00, 08:00:00, 8.30, 8:30 pm, 8pm or 24:00.
[[nodiscard]] std::optional<int> parse_minute(std::string_view text);

struct IsoTime {
  CalendarTime reading;
  std::optional<std::int64_t> offset_ms;
};

// An ISO 8601 date, with or without a time and an offset.
[[nodiscard]] std::optional<IsoTime> parse_iso_time(std::string_view text);

}  // namespace world_npc
