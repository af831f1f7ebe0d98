#include "planner/reply.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "language/sentences.h"
#include "language/words.h"
#include "planner/day_edit.h"
#include "planner/habits.h"
#include "planner/shortlist.h"

namespace world_npc::planner {
namespace {

using language::has_words;
using language::name_key;
using Faults = std::vector<std::string>;

constexpr std::size_t kMaxActivities = 96;
constexpr std::size_t kMaxFaultsNamed = 3;
constexpr int kHour = 60;
constexpr int kNoon = 12 * kHour;
constexpr int kLongestNight = 14 * kHour;
constexpr int kLongestShift = 9 * kHour;
constexpr int kLongestGap = 4 * kHour;
constexpr int kLongestNap = 4 * kHour;
constexpr Stretch kNapTime{9 * kHour, 21 * kHour};

struct Item {
  Json json;
  Stretch time;
};

Json member(const Json& object, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (Json value = object.member(key); value.exists()) return value;
  }
  return {};
}

std::string quoted(const Json& value) {
  const std::string text = one_line(value.as_written());
  return fmt::format("\"{}\"", first_characters(text, 40));
}

std::string shortened(std::string_view given, std::size_t limit) {
  const std::string text = one_line(given);
  return count_characters(text) <= limit ? text : std::string(language::first_words(text, limit));
}

std::optional<int> read_minute(const Json& value) {
  const auto minute = parse_minute(value.text());
  return minute == kMinutesPerDay - 1 ? kMinutesPerDay : minute;
}

// Small models slip into the 12-hour clock. Gives the afternoon's time if only that follows `after` within `reach`.
int following(const Json& written, int minute, int after, int reach) {
  const bool names_its_half = written.text().find_first_of("mM") != std::string_view::npos;
  const int afternoon = minute + kNoon;
  const bool slipped = minute >= kHour && minute < after && afternoon >= after && afternoon <= after + reach;
  return slipped && !names_its_half && afternoon <= kMinutesPerDay ? afternoon : minute;
}

// Nullopt with no fault for an activity that has no length today.
std::optional<Stretch> read_times(const Json& activity, int last_end, Faults& faults) {
  const Json start_text = member(activity, {"start", "startTime", "start_time", "from"});
  const Json end_text = member(activity, {"end", "endTime", "end_time", "to"});
  const auto written_start = read_minute(start_text);
  const auto written_end = read_minute(end_text);
  if (!written_start || !written_end) {
    faults.push_back(fmt::format("The {} {} is not a time from 00:00 to 24:00.", written_start ? "end" : "start",
                                 quoted(written_start ? end_text : start_text)));
    return std::nullopt;
  }
  int start = following(start_text, *written_start, last_end, kLongestGap);
  if (*written_end >= kNoon + kHour && *written_end < start) start = *written_start;  // It is only out of order.
  int end = following(end_text, *written_end, start, kLongestShift);
  // Before 13:00, a start may be on the 12-hour clock, so it is no sign of a night.
  const bool runs_past_midnight =
      end < start && start >= kNoon + kHour && end + kMinutesPerDay - start <= kLongestNight;
  if (end == 0 || runs_past_midnight) end = kMinutesPerDay;
  if (end < start) {
    faults.push_back(
        fmt::format("The activity {} ends before it starts; use the 24-hour clock.", format_stretch({start, end})));
  }
  return start < end ? std::optional(Stretch{start, end}) : std::nullopt;
}

// In the model's order, without repeats or the part of a night that belongs to tomorrow.
std::vector<Item> timed_items(const Json& activities, Faults& faults) {
  std::vector<Item> items;
  bool past_midnight = false;
  for (const Json& activity : activities) {
    const auto time = read_times(activity, items.empty() ? 0 : items.back().time.end, faults);
    if (!time) continue;
    const auto clash =
        std::ranges::find_if(items, [&](const Item& item) { return !overlap(item.time, *time).empty(); });
    const bool is_tomorrow = past_midnight && time->start < kNoon;
    if (clash != items.end() && (is_tomorrow || clash->json.dump() == activity.dump())) continue;
    items.push_back({activity, *time});
    past_midnight = past_midnight || (time->end == kMinutesPerDay && time->start >= kNoon);
  }
  return items;
}

template <class Places, class Test>
std::vector<LocationId> places_where(const Town& town, const Places& places, const Test& test) {
  std::vector<LocationId> found;
  for (const LocationId place : places) {
    if (test(town.location(place).name)) found.push_back(place);
  }
  return found;
}

// From the surest reading to the loosest. The first that fits any place must fit only one.
std::optional<LocationId> find_place(const Town& town, const Npc& npc, const std::vector<LocationId>& shown,
                                     std::string_view written) {
  const std::string key = name_key(written);
  const auto same_text = [&](const std::string& name) { return name == trim(written); };
  const auto same_words = [&](const std::string& name) { return !key.empty() && name_key(name) == key; };
  const auto loose_key = [&](std::string_view name) {
    return language::without_accents(name_key(language::without_article(trim(name), town.language)), town.language);
  };
  const std::string core = loose_key(written);
  const auto same_core = [&](const std::string& name) { return !core.empty() && loose_key(name) == core; };
  const auto some_words = [&](const std::string& name) {
    return has_words(loose_key(name), core) || has_words(language::without_accents(key, town.language), name_key(name));
  };

  std::vector<LocationId> found = places_where(town, shown, same_text);
  if (found.empty()) found = places_where(town, shown, same_words);
  if (found.empty()) {
    std::vector<LocationId> all(town.locations.size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = id_at<LocationId>(i);
    found = places_where(town, all, same_words);
  }
  if (found.empty()) found = places_where(town, shown, same_core);
  // As the prompt calls it.
  constexpr std::array<std::string_view, 7> kHome{"home", "at home", "their home", "家", "家 里", "在 家", "住 处"};
  if (found.empty() && std::ranges::count(kHome, key) > 0) return npc.home;
  if (found.empty()) found = places_where(town, shown, some_words);
  return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

// Small models carry one place's name down the whole list. A nap in the park may be meant; a night there is not.
bool sleeps_rough(const Npc& npc, Stretch time, ActivityKind kind, LocationId place) {
  const bool is_nap = overlap(time, kNapTime) == time && time.end - time.start <= kLongestNap;
  return kind == ActivityKind::sleep && !is_nap && std::ranges::none_of(npc.routine, [&](const RoutineEntry& entry) {
           return entry.activity.kind == ActivityKind::sleep && entry.activity.location == place;
         });
}

PlanDraft::Entry read_entry(const PlanBrief& brief, const Item& item, LocationId place, ActivityKind kind) {
  const Npc& npc = brief.town->npc(brief.npc);
  std::string title = shortened(member(item.json, {"title", "activity", "description"}).text(), kMaxTitleCharacters);
  if (name_key(title).empty()) title.clear();
  if (sleeps_rough(npc, item.time, kind, place)) place = npc.home;
  return {overlap(item.time, {brief.from_minute}), brief.town->location(place).id, kind, std::move(title)};
}

std::vector<PlanDraft::Entry> read_entries(const PlanBrief& brief, const std::vector<Item>& items, Faults& faults) {
  const Town& town = *brief.town;
  const Npc& npc = town.npc(brief.npc);
  const std::vector<LocationId> shown = shortlist(brief);
  std::vector<PlanDraft::Entry> entries;
  for (std::size_t i = 0; i < items.size() && faults.size() < kMaxFaultsNamed; ++i) {
    if (i > 0 && items[i].time.start < items[i - 1].time.end) {
      faults.push_back(fmt::format("The activities {} and {} overlap.", format_stretch(items[i - 1].time),
                                   format_stretch(items[i].time)));
    }
    const Json name = member(items[i].json, {"locationName", "location_name", "location", "place"});
    const auto place = npc.stationary ? npc.home : find_place(town, npc, shown, name.text());
    const Json kind_name = member(items[i].json, {"kind", "type"});
    const auto kind = activity_kind_named(name_key(kind_name.text()));
    if (place && kind) entries.push_back(read_entry(brief, items[i], *place, *kind));
    if (!place) faults.push_back(fmt::format("The place {} is not in the list; copy a name exactly.", quoted(name)));
    if (!kind) {
      faults.push_back(fmt::format("The kind {} is not one of these English words: {}.", quoted(kind_name),
                                   fmt::join(kActivityKindNames, ", ")));
    }
  }
  return entries;
}

Habits read_habits(const PlanBrief& brief, const Json& json) {
  Habits habits{read_minute(json["wakesAt"]), read_minute(json["goesToBedAt"])};
  const Npc& npc = brief.town->npc(brief.npc);
  const auto place = find_place(*brief.town, npc, shortlist(brief), json["workplace"].text());
  if (place != npc.home) habits.workplace = place;
  const auto start = read_minute(json["workStart"]);
  const auto end = read_minute(json["workEnd"]);
  if (start && end) habits.work = {*start, *end};
  return habits;
}

}  // namespace

Result<PlanDraft> read_plan(const PlanBrief& brief, const Json& reply) {
  const Json plan = reply["plan"].is_object() ? reply["plan"] : reply;
  const Json activities = plan.is_array() ? plan : member(plan, {"activities", "schedule", "plan"});
  if (!activities.is_array() || activities.size() == 0) return fail(R"(It has no "activities" list with entries.)");
  if (activities.size() > kMaxActivities) return fail(fmt::format("It has more than {} activities.", kMaxActivities));

  Faults faults;
  std::vector<Item> items = timed_items(activities, faults);
  const bool had_items = !items.empty();
  std::erase_if(items, [&](const Item& item) { return item.time.end <= brief.from_minute; });
  std::ranges::stable_sort(items, {}, [](const Item& item) { return item.time.start; });

  PlanDraft draft{shortened(member(plan, {"goal", "dailyGoal"}).text(), kMaxGoalCharacters),
                  read_entries(brief, items, faults)};
  if (faults.empty() && items.empty() && (brief.revision || !had_items)) {
    faults.push_back(fmt::format("It has no activity between {} and 24:00.", format_minute(brief.from_minute)));
  }
  faults.resize(std::min(faults.size(), kMaxFaultsNamed));
  if (!faults.empty()) return fail(fmt::to_string(fmt::join(faults, " ")));
  if (const Json habits = plan["habits"]; habits.is_object() && asks_for_habits(brief))
    hold_to(read_habits(brief, habits), brief, draft);
  if (name_key(draft.goal).empty()) draft.goal = brief.today.goal.view();
  return draft;
}

}  // namespace world_npc::planner
