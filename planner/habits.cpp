#include "planner/habits.h"

#include <algorithm>

#include "language/search_terms.h"
#include "planner/day_edit.h"

namespace world_npc::planner {
namespace {

using Entry = PlanDraft::Entry;

constexpr double kLeastShareOfAName = 0.5;
constexpr int kShortestDay = 8 * 60, kLongestDay = 21 * 60;
constexpr int kLongestShift = 14 * 60;
constexpr int kLongestMeal = 60;
constexpr int kLongestNap = 2 * 60;

int minutes_from(int start, int end) { return (end - start + kMinutesPerDay) % kMinutesPerDay; }

// What a daily span covers of one day, round midnight if need be.
std::vector<Stretch> parts_of(int start, int end) {
  if (start < end) return {{start, end}};
  return {{0, end}, {start, kMinutesPerDay}};
}

void hold_to_the_job(const Habits& habits, const Town& town, const Npc& npc, std::vector<Entry>& entries) {
  const std::string& home = town.location(npc.home).id;
  const std::string& workplace = habits.workplace ? town.location(*habits.workplace).id : home;
  for (Entry& entry : entries) {
    if (entry.kind == ActivityKind::work && entry.location_id != home && entry.location_id != workplace)
      entry = {entry.time, workplace, entry.kind};
  }
  const int shift = minutes_from(habits.work.start, habits.work.end);
  if (!habits.workplace || shift == 0 || shift > kLongestShift) return;
  const std::vector<Entry> written = entries;
  for (const Stretch time : parts_of(habits.work.start, habits.work.end)) {
    entries.push_back({time, workplace, ActivityKind::work});
    for (Entry entry : written) {
      entry.time = overlap(entry.time, time);
      const bool is_a_break = entry.kind == ActivityKind::eat && entry.time.end - entry.time.start <= kLongestMeal;
      if (!entry.time.empty() && (entry.location_id == workplace || is_a_break)) entries.push_back(std::move(entry));
    }
  }
}

void hold_to_the_hours(int wakes, int sleeps, const Town& town, const Npc& npc, std::vector<Entry>& entries) {
  const int awake = minutes_from(wakes, sleeps);
  if (awake < kShortestDay || awake > kLongestDay) return;
  const std::string& home = town.location(npc.home).id;
  std::erase_if(entries, [](const Entry& entry) {
    return entry.kind == ActivityKind::sleep &&
           (entry.time.end - entry.time.start > kLongestNap || entry.time.end == kMinutesPerDay);
  });
  entries.insert(entries.begin(), {{}, home, ActivityKind::rest, std::string(gap_at_home(town, npc, {}).title.view())});
  for (const Stretch time : parts_of(sleeps % kMinutesPerDay, wakes))
    entries.push_back({time, home, ActivityKind::sleep});
}

}  // namespace

bool asks_for_habits(const PlanBrief& brief) {
  const Npc& npc = brief.town->npc(brief.npc);
  return !brief.revision && npc.has_job && !npc.work && !npc.has_routine() && !npc.stationary &&
         !npc.personality.empty();
}

std::vector<LocationId> likely_workplaces(const PlanBrief& brief, std::vector<LocationId> shown) {
  const Town& town = *brief.town;
  const Npc& npc = town.npc(brief.npc);
  std::erase(shown, npc.home);
  const std::string character = (npc.role + "\n").append(npc.personality.view());
  std::vector<LocationId> named;
  std::ranges::copy_if(shown, std::back_inserter(named), [&](LocationId place) {
    return language::share_within(town.location(place).name, character, town.language) >= kLeastShareOfAName;
  });
  return named.empty() ? shown : named;
}

void hold_to(const Habits& habits, const PlanBrief& brief, PlanDraft& draft) {
  const Npc& npc = brief.town->npc(brief.npc);
  hold_to_the_job(habits, *brief.town, npc, draft.entries);
  if (habits.wakes && habits.sleeps) hold_to_the_hours(*habits.wakes, *habits.sleeps, *brief.town, npc, draft.entries);
}

}  // namespace world_npc::planner
