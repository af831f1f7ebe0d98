#include "base/time.h"

#include <chrono>

#include <fmt/format.h>

#include "base/text.h"

namespace world_npc {
namespace {

// A Chinese or Japanese keyboard types digits and colons at full width.
std::string at_half_width(std::string_view text) {
  std::string narrow;
  for (std::size_t position = 0; position < text.size();) {
    const char32_t c = next_character(text, position);
    append_character(narrow, c >= U'！' && c <= U'～' ? c - U'！' + U'!' : c);
  }
  return narrow;
}

class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(ascii_lower(at_half_width(one_line(text)))), rest_(text_) {}

  [[nodiscard]] bool done() const { return rest_.empty(); }

  bool take(std::string_view word) {
    const bool found = rest_.starts_with(word);
    if (found) rest_.remove_prefix(word.size());
    return found;
  }

  // -1 if there are too few.
  int digits(std::size_t fewest, std::size_t most) {
    int number = 0;
    std::size_t count = 0;
    for (; count < most && count < rest_.size() && rest_[count] >= '0' && rest_[count] <= '9'; ++count) {
      number = number * 10 + (rest_[count] - '0');
    }
    if (count < fewest) return -1;
    rest_.remove_prefix(count);
    return number;
  }

 private:
  std::string text_;
  std::string_view rest_;
};

bool within(int number, int low, int high) { return number >= low && number <= high; }

std::optional<std::int64_t> scan_time_of_day_ms(Scanner& in) {
  const int hour = in.digits(1, 2);
  const int minute = in.take(":") ? in.digits(2, 2) : -1;
  const int second = in.take(":") ? in.digits(2, 2) : 0;
  if (!within(hour, 0, 24) || !within(minute, 0, 59) || !within(second, 0, 59)) return std::nullopt;
  std::int64_t ms = ((hour * 60 + minute) * 60 + second) * 1000;
  if (in.take(".")) {
    for (int worth = 100, digit = 0; (digit = in.digits(1, 1)) >= 0; worth /= 10) ms += digit * worth;
  }
  return ms <= kMsPerDay ? std::optional(ms) : std::nullopt;
}

}  // namespace

std::string format_date(Date date) {
  const std::chrono::year_month_day day{std::chrono::sys_days{std::chrono::days{static_cast<int>(date)}}};
  return fmt::format("{:04}-{:02}-{:02}", static_cast<int>(day.year()), static_cast<unsigned>(day.month()),
                     static_cast<unsigned>(day.day()));
}

std::string format_minute(int minute) { return fmt::format("{:02}:{:02}", minute / 60, minute % 60); }

std::optional<int> parse_minute(std::string_view text) {
  Scanner in(text);
  int hour = in.digits(1, 2);
  const bool has_minute = in.take(":") || in.take(".");
  const int minute = has_minute ? in.digits(2, 2) : 0;
  if (has_minute && in.take(":") && !within(in.digits(2, 2), 0, 59)) return std::nullopt;
  in.take(" ");
  const bool morning = in.take("am") || in.take("a.m.");
  const bool afternoon = !morning && (in.take("pm") || in.take("p.m."));
  if (morning || afternoon) {
    if (!within(hour, 1, 12)) return std::nullopt;
    hour = hour % 12 + (afternoon ? 12 : 0);
  } else if (!has_minute) {
    return std::nullopt;
  }
  if (!in.done() || hour < 0 || !within(minute, 0, 59) || hour * 60 + minute > kMinutesPerDay) return std::nullopt;
  return hour * 60 + minute;
}

std::optional<IsoTime> parse_iso_time(std::string_view text) {
  Scanner in(text);
  const int year = in.digits(4, 4);
  const int month = in.take("-") ? in.digits(1, 2) : -1;
  const int day = in.take("-") ? in.digits(1, 2) : -1;
  if (year < 0 || month < 0 || day < 0) return std::nullopt;
  const auto date = std::chrono::year{year} / month / day;
  if (!date.ok()) return std::nullopt;
  IsoTime time{{std::chrono::sys_days{date}.time_since_epoch().count() * kMsPerDay}};
  if (in.done()) return time;

  const auto of_day = in.take("t") || in.take(" ") ? scan_time_of_day_ms(in) : std::nullopt;
  if (!of_day) return std::nullopt;
  time.reading.ms += *of_day;
  in.take(" ");
  if (in.take("z")) {
    time.offset_ms = 0;
  } else if (const bool west = in.take("-"); west || in.take("+")) {
    const int hours = in.digits(2, 2);
    in.take(":");
    const int minutes = in.done() ? 0 : in.digits(2, 2);
    if (!within(hours, 0, 23) || !within(minutes, 0, 59)) return std::nullopt;
    time.offset_ms = (west ? -1 : 1) * (hours * 60 + minutes) * kMsPerMinute;
  }
  return in.done() ? std::optional(time) : std::nullopt;
}

}  // namespace world_npc
