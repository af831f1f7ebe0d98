#include "base/time_zone.h"

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <map>
#include <mutex>
#include <span>

#include <cctz/time_zone.h>

#include "base/diagnostic.h"
#include "base/text.h"

namespace world_npc {
namespace {

namespace fs = std::filesystem;
using Instant = cctz::time_point<cctz::seconds>;

// cctz works out the changes for 400 years past a zone file's last, and the calendar repeats after that long.
constexpr WorldTime kCalendarCycleMs = 146'097 * kMsPerDay;
constexpr WorldTime kWorkedOutUntil = kCalendarCycleMs + 65 * 365 * kMsPerDay;  // The year 2434.

std::vector<std::string> list_system_zones() {
  const char* chosen = std::getenv("TZDIR");
  const fs::path folder = chosen != nullptr ? chosen : "/usr/share/zoneinfo";
  std::vector<std::string> names;
  std::error_code no_database;  // UTC still works.
  for (const auto& entry : fs::recursive_directory_iterator(folder, no_database)) {
    std::string name = entry.path().lexically_relative(folder).string();
    if (!entry.is_directory() && name[0] >= 'A' && name[0] <= 'Z') names.push_back(std::move(name));
  }
  std::ranges::sort(names);
  return names;
}

Instant instant_at(WorldTime time) {
  return std::chrono::floor<cctz::seconds>(Instant() + std::chrono::milliseconds(time));
}
WorldTime world_time(Instant instant) { return instant.time_since_epoch().count() * 1000; }

}  // namespace

// The system's files, since ICU's own copy of the rules is years behind them.
struct TimeZone::Rules {
  std::string name;
  cctz::time_zone zone;
};

std::optional<TimeZone> TimeZone::find(std::string_view name) {
  TimeZone found;
  if (equals_ignoring_case(name, "UTC")) return found;
  static std::mutex mutex;
  static std::map<std::string_view, Rules> loaded;
  for (const std::string_view known : known_names()) {
    Rules rules{std::string(known)};
    if (!equals_ignoring_case(known, name) || !cctz::load_time_zone(rules.name, &rules.zone)) continue;
    const std::scoped_lock lock(mutex);
    found.rules_ = &loaded.try_emplace(known, std::move(rules)).first->second;
    return found;
  }
  return std::nullopt;
}

std::vector<std::string_view> TimeZone::known_names() {
  static const std::vector<std::string> names = list_system_zones();
  return {names.begin(), names.end()};
}

std::string_view TimeZone::name() const { return rules_ != nullptr ? std::string_view(rules_->name) : "UTC"; }

TimeZone::Period TimeZone::period_at(WorldTime time) const {
  if (rules_ == nullptr) return {-kNever, kNever, 0};
  const cctz::time_zone& zone = rules_->zone;
  WorldTime shift = 0;
  while (time - shift > kWorkedOutUntil) shift += kCalendarCycleMs;
  const Instant instant = instant_at(time - shift);
  Period period{-kNever, kNever, zone.lookup(instant).offset * std::int64_t{1000}};
  cctz::time_zone::civil_transition change;
  if (zone.prev_transition(instant + cctz::seconds(1), &change))
    period.begin = world_time(zone.lookup(change.to).trans) + shift;
  if (zone.next_transition(instant, &change)) period.end = world_time(zone.lookup(change.to).trans) + shift;
  return period;
}

WorldTime TimeZone::instant_of(CalendarTime reading) const {
  if (rules_ == nullptr) return reading.ms;
  const Instant whole_seconds = instant_at(reading.ms);
  const auto found = rules_->zone.lookup(cctz::convert(whole_seconds, cctz::utc_time_zone()));
  if (found.kind == cctz::time_zone::civil_lookup::SKIPPED) return world_time(found.trans);
  return world_time(found.pre) + (reading.ms - world_time(whole_seconds));
}

Result<Moment> TimeZone::parse(std::string_view text) const {
  text = trim(text);
  WorldTime instant = -1;
  std::optional<CalendarTime> reading;
  if (const auto iso = parse_iso_time(text)) {
    instant = iso->offset_ms ? iso->reading.ms - *iso->offset_ms : instant_of(iso->reading);
    if (!iso->offset_ms) reading = iso->reading;
  } else if (text.empty() || std::from_chars(text.begin(), text.end(), instant).ptr != text.end()) {
    return fail(in_quotes(text) + " is not a time; write one such as 2026-03-05T08:00, or Unix milliseconds");
  }
  if (instant < 0 || instant >= kLatestTime) return fail(in_quotes(text) + " is outside the years 1970 to 2999");
  return Moment{instant, reading.value_or(CalendarTime{instant + period_at(instant).offset_ms})};
}

}  // namespace world_npc
