#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "base/text.h"
#include "config/world_reader.h"

namespace world_npc::config {
namespace {

constexpr std::size_t kMaxSeasons = 64;
constexpr int kMaxSeasonDays = 3660;
constexpr std::size_t kMaxEvents = 1024;

std::string read_sentence(WorldReader& reader, JsonFields& fields) {
  fields.require({"text"});
  return language::read_line(fields.get("text"), {}, reader.problems, kMaxHappeningCharacters);
}

void read_season(WorldReader& reader, const Json& json) {
  JsonFields fields(json, "a season", reader.problems);
  fields.require({"days"});
  const std::string id = reader.id(fields);
  Season season{ascii_lower(id), reader.name(fields),
                static_cast<int>(fields.integer("days", 1, kMaxSeasonDays).value_or(kMaxSeasonDays))};
  fields.check_keys();
  if (id.empty()) return;
  if (std::ranges::count(reader.town.seasons, season.id, &Season::id) > 0)
    return reader.report_repeated(fields.get("id"), "season");
  if (season.name.empty()) season.name = id;
  reader.words.declare_season(season.id);
  reader.town.seasons.push_back(std::move(season));
}

void read_date(WorldReader& reader, const Json& date, CalendarEvent& event) {
  // A leap year, so that 02-29 is a date.
  const auto time =
      trim(date.text()).size() == 5 ? parse_iso_time(fmt::format("2000-{}", trim(date.text()))) : std::nullopt;
  if (!time)
    return reader.problems.error(date, "bad_time", R"("date" is not a month and a day)", R"(write it as "06-24")");
  const std::chrono::year_month_day civil(
      std::chrono::sys_days(std::chrono::days(static_cast<int>(time->reading.date()))));
  event.month = static_cast<int>(static_cast<unsigned>(civil.month()));
  event.day = static_cast<int>(static_cast<unsigned>(civil.day()));
}

void read_day_of_season(WorldReader& reader, JsonFields& fields, CalendarEvent& event) {
  fields.require({"season", "day"});
  const std::string id = ascii_lower(fields.text("season", kMaxNameCharacters).value_or(""));
  std::vector<std::string_view> ids;
  for (const Season& season : reader.town.seasons) {
    if (season.id == id) {
      event.day += static_cast<int>(fields.integer("day", 1, season.days).value_or(1)) - 1;
      return;
    }
    event.day += season.days;
    ids.emplace_back(season.id);
  }
  (void)fields.get("day");
  if (id.empty()) return;
  reader.problems.error(fields.get("season"), "unknown_id", fmt::format("no season has the id {}", in_quotes(id)),
                        did_you_mean(id, ids, R"(add it to "seasons")"));
}

std::vector<NpcId> read_npc_list(WorldReader& reader, JsonFields& fields, std::string_view key) {
  std::vector<NpcId> npcs;
  const Json ids = fields.array(key, kMaxWitnesses);
  if (ids.exists() && ids.size() == 0)
    reader.problems.error(ids, "missing", fmt::format("\"{}\" names no one", key), "add an NPC's id");
  for (const Json& id : ids) {
    const auto npc = reader.npc(id);
    if (npc && index(*npc) < reader.town.npcs.size() && std::ranges::count(npcs, *npc) == 0) npcs.push_back(*npc);
  }
  return npcs;
}

CalendarEvent read_event(WorldReader& reader, JsonFields& fields) {
  fields.require({"start", "end", "locationId"});
  CalendarEvent event{.text = read_sentence(reader, fields),
                      .location = reader.location(fields.get("locationId")).value_or(LocationId{}),
                      .who = read_npc_list(reader, fields, "who")};
  std::ranges::sort(event.who);
  const Json date = fields.get("date");
  if (date.exists() == (fields.get("season").exists() || fields.get("day").exists())) {
    reader.problems.error(fields.object(), "bad_time", R"(an event needs either a "date", or a "season" and a "day")",
                          R"(write "date": "06-24", or "season": "spring", "day": 3)");
  } else {
    date.exists() ? read_date(reader, date, event) : read_day_of_season(reader, fields, event);
  }
  const auto start = reader.minute(fields.get("start"), "start");
  const auto end = reader.minute(fields.get("end"), "end");
  if (start && end) event.time = {*start % kMinutesPerDay, *end == 0 ? kMinutesPerDay : *end};
  if (event.time.start == event.time.end) {
    reader.problems.error(fields.object(), "bad_time", "an event starts when it ends",
                          R"(for a whole day, write "00:00" and "24:00")");
  }
  return event;
}

Happening read_happening(WorldReader& reader, JsonFields& fields) {
  fields.require({"witnesses"});
  Happening happening{.text = read_sentence(reader, fields), .spreads = fields.boolean("spreads").value_or(true)};
  happening.importance =
      static_cast<int>(fields.integer("importance", 1, kMaxImportance).value_or(happening.importance));
  for (const NpcId npc : read_npc_list(reader, fields, "witnesses"))
    happening.witness_ids.push_back(reader.town.npc(npc).id);
  return happening;
}

}  // namespace

void read_seasons(WorldReader& reader, JsonFields& calendar) {
  for (const Json& json : calendar.array("seasons", kMaxSeasons)) read_season(reader, json);
}

void read_events_and_happenings(WorldReader& reader, JsonFields& calendar, JsonFields& world) {
  IdIndex<bool> ids;  // `knows.ID` names either.
  const auto read_each = [&](const Json& array, std::string_view what, auto& list, const auto& read) {
    for (const Json& json : array) {
      JsonFields fields(json, what, reader.problems);
      const std::string& id = list.emplace_back(read(reader, fields)).id = reader.id(fields);
      if (!id.empty() && !ids.add(id, true)) reader.report_repeated(fields.get("id"), "event or happening");
      fields.check_keys();
    }
  };
  read_each(calendar.array("events", kMaxEvents), "an event", reader.town.events, read_event);
  read_each(world.array("happenings", kMaxListItems), "a happening", reader.town.happenings, read_happening);
}

}  // namespace world_npc::config
