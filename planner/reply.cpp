#include "planner/reply.h"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "planner/day_edit.h"
#include "planner/shortlist.h"
#include "town/wording.h"

namespace world_npc::planner {
namespace {

using Faults = std::vector<std::string>;

constexpr std::size_t kMaxActivities = 96;
constexpr std::size_t kMaxFaultsNamed = 3;
constexpr int kNoon = 12 * 60;
constexpr int kLongestNight = 14 * 60;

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

// At most `limit` characters, ending on a whole word if there is one near the end.
std::string shortened(std::string_view given, std::size_t limit) {
  const std::string text = one_line(given);
  std::string_view kept = first_characters(text, limit);
  const std::size_t space = kept.rfind(' ');
  if (kept.size() < text.size() && space != std::string_view::npos && space > kept.size() / 2) {
    kept = kept.substr(0, space);
  }
  return std::string(kept);
}

std::optional<int> read_minute(const Json& value) {
  const auto minute = parse_minute(fold(trim(value.text())));
  return minute == kMinutesPerDay - 1 ? kMinutesPerDay : minute;
}

// Nullopt with no fault for an activity that has no length today.
std::optional<Stretch> read_times(const Json& activity, Faults& faults) {
  const Json start_text = member(activity, {"start", "startTime", "start_time", "from"});
  const Json end_text = member(activity, {"end", "endTime", "end_time", "to"});
  const auto start = read_minute(start_text);
  auto end = read_minute(end_text);
  if (!start || !end) {
    faults.push_back(fmt::format("The {} {} is not a time from 00:00 to 24:00.", start ? "end" : "start",
                                 quoted(start ? end_text : start_text)));
    return std::nullopt;
  }
  if (*end == 0 || (*end < *start && *end + kMinutesPerDay - *start <= kLongestNight)) end = kMinutesPerDay;
  if (*end < *start)
    faults.push_back(fmt::format("The activity {} ends before it starts.", format_stretch({*start, *end})));
  return *start < *end ? std::optional(Stretch{*start, *end}) : std::nullopt;
}

// In the model's order, without repeats or the part of a night that belongs to tomorrow.
std::vector<Item> timed_items(const Json& activities, Faults& faults) {
  std::vector<Item> items;
  bool past_midnight = false;
  for (const Json& activity : activities) {
    const auto time = read_times(activity, faults);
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
  const std::string core = key.starts_with("the ") ? key.substr(4) : key;
  const auto some_words = [&](const std::string& name) {
    return has_words(name_key(name), core) || has_words(key, name_key(name));
  };

  std::vector<LocationId> found = places_where(town, shown, same_text);
  if (found.empty()) found = places_where(town, shown, same_words);
  if (found.empty()) {
    std::vector<LocationId> all(town.locations.size());
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = id_at<LocationId>(i);
    found = places_where(town, all, same_words);
  }
  constexpr std::array<std::string_view, 7> kHome{"home", "at home", "their home", "家", "家 里", "在 家", "住 处"};
  if (found.empty() && std::ranges::count(kHome, key) > 0) return npc.home;
  if (found.empty()) found = places_where(town, shown, some_words);
  return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

std::optional<ActivityKind> kind_in(std::string_view text) {
  // The beginnings of words, for each kind in order.
  const std::array<std::vector<std::string_view>, kActivityKindNames.size()> beginnings{{
      {"work", "job", "stud", "chore", "errand", "duty", "工 作", "上 班", "干 活", "学 习"},
      {"eat", "meal", "food", "breakfast", "lunch", "dinner", "dining", "supper", "吃", "餐", "饭"},
      {"social", "talk", "chat", "meet", "visit", "party", "社 交", "聊", "聚"},
      {"leisure", "hobb", "play", "fun", "walk", "exercis", "recreat", "休 闲", "娱 乐", "散 步", "玩"},
      {"rest", "relax", "break", "idle", "休 息", "放 松"},
      {"sleep", "asleep", "nap", "bed", "睡"},
  }};
  const std::string key = " " + name_key(text);
  for (std::size_t kind = 0; kind < beginnings.size(); ++kind) {
    for (const std::string_view beginning : beginnings[kind]) {
      if (key.find(" " + std::string(beginning)) != std::string::npos) return id_at<ActivityKind>(kind);
    }
  }
  return std::nullopt;
}

// Small models carry one place's name down the whole list. A nap in the park may be meant; a night there is not.
bool sleeps_rough(const Npc& npc, Stretch time, ActivityKind kind, LocationId place) {
  const bool at_night = time.start < 5 * 60 || time.end > 23 * 60;
  return kind == ActivityKind::sleep && at_night && std::ranges::none_of(npc.routine, [&](const RoutineEntry& entry) {
           return entry.activity.kind == ActivityKind::sleep && entry.activity.location == place;
         });
}

PlanDraft::Entry read_entry(const Town& town, const Npc& npc, const Item& item, LocationId place) {
  std::string title = shortened(member(item.json, {"title", "activity", "description"}).text(), kMaxTitleCharacters);
  auto kind = kind_in(member(item.json, {"kind", "type"}).text());
  if (!kind) kind = kind_in(title);
  if (!kind)
    kind = place == npc.work ? ActivityKind::work : (place == npc.home ? ActivityKind::rest : ActivityKind::leisure);
  if (name_key(title).empty()) title.clear();
  if (sleeps_rough(npc, item.time, *kind, place)) place = npc.home;
  return {item.time, town.location(place).id, *kind, std::move(title)};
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
    if (place) {
      entries.push_back(read_entry(town, npc, items[i], *place));
    } else {
      faults.push_back(fmt::format("The place {} is not in the list; copy a name exactly.", quoted(name)));
    }
  }
  return entries;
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
  for (Item& item : items) item.time.start = std::max(item.time.start, brief.from_minute);

  PlanDraft draft{shortened(member(plan, {"goal", "dailyGoal"}).text(), kMaxGoalCharacters),
                  read_entries(brief, items, faults)};
  if (faults.empty() && items.empty() && (brief.revision || !had_items)) {
    faults.push_back(fmt::format("It has no activity between {} and 24:00.", format_minute(brief.from_minute)));
  }
  faults.resize(std::min(faults.size(), kMaxFaultsNamed));
  if (!faults.empty()) return fail(fmt::to_string(fmt::join(faults, " ")));
  if (name_key(draft.goal).empty()) draft.goal = brief.today.goal.view();
  return draft;
}

}  // namespace world_npc::planner
