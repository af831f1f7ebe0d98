#include "base/time_zone.h"

#include <algorithm>
#include <charconv>
#include <span>

#include <date/tz.h>

#include "base/diagnostic.h"
#include "base/text.h"

namespace world_npc {
namespace {

using std::chrono::milliseconds;

std::span<const date::time_zone> system_zones() {
  try {
    return date::get_tzdb().zones;
  } catch (const std::runtime_error&) {
    return {};  // No database is installed; UTC still works.
  }
}

WorldTime to_world_time(date::sys_seconds time) {
  return std::clamp<std::int64_t>(time.time_since_epoch().count(), -kNever / 1000, kNever / 1000) * 1000;
}

}  // namespace

std::optional<TimeZone> TimeZone::find(std::string_view name) {
  TimeZone found;
  if (equals_ignoring_case(name, "UTC")) return found;
  for (const date::time_zone& zone : system_zones()) {
    if (equals_ignoring_case(zone.name(), name)) found.zone_ = &zone;
  }
  return found.zone_ != nullptr ? std::optional(found) : std::nullopt;
}

std::vector<std::string_view> TimeZone::known_names() {
  std::vector<std::string_view> names;
  for (const date::time_zone& zone : system_zones()) names.emplace_back(zone.name());
  return names;
}

std::string_view TimeZone::name() const { return zone_ != nullptr ? std::string_view(zone_->name()) : "UTC"; }

TimeZone::Period TimeZone::period_at(WorldTime time) const {
  if (zone_ == nullptr) return {-kNever, kNever, 0};
  const date::sys_info info = zone_->get_info(date::sys_time<milliseconds>(milliseconds(time)));
  return {to_world_time(info.begin), to_world_time(info.end), milliseconds(info.offset).count()};
}

WorldTime TimeZone::instant_of(CalendarTime reading) const {
  if (zone_ == nullptr) return reading.ms;
  const date::local_time<milliseconds> local{milliseconds(reading.ms)};
  return zone_->to_sys(local, date::choose::earliest).time_since_epoch().count();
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
