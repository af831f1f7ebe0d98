#include "planner/rules.h"

#include <algorithm>

#include "planner/attendance.h"
#include "planner/day_edit.h"
#include "planner/fallback.h"

namespace world_npc::planner {
namespace {

using language::Text;

constexpr int kUsualWaking = 7 * 60;
constexpr int kUsualBedtime = 22 * 60;

// Opening hours bind visitors. Home is always open, and so is a place while the author's routine has the NPC there.
std::vector<Stretch> times_allowed(const Town& town, const Npc& npc, Date date, LocationId place) {
  const OpeningHours hours = town.location(place).hours;
  if (place == npc.home || hours.always()) return {Stretch{}};
  std::vector<Stretch> times{{hours.opens, hours.opens < hours.closes ? hours.closes : kMinutesPerDay}};
  if (hours.closes < hours.opens) times.push_back({0, hours.closes});
  for (const RoutineEntry& entry : npc.routine) {
    if (entry.activity.location != place || !entry.when.empty()) continue;
    for (const Stretch time : entry.stretches_on(weekday(date))) times.push_back(time);
  }
  return times;
}

bool is_open(const Town& town, LocationId place, Stretch time, const Disruptions& disruptions) {
  return town.location(place).hours.covers(time) && !disruptions.closes(place, time);
}

std::optional<LocationId> find_refuge(const Town& town, const Npc& npc, Stretch time, const Disruptions& disruptions) {
  const Range& range = town.range_of(npc);
  for (const auto* places : {&range.places_for[index(Use::social)], &range.places}) {
    for (std::size_t i = 0; i < places->size(); ++i) {
      const LocationId place = (*places)[(npc.id_hash % places->size() + i) % places->size()];
      if (is_open(town, place, time, disruptions)) return place;
    }
  }
  return std::nullopt;
}

// The parts of the day that a closure shuts, at home or else away from it.
Day shut_parts(const Day& day, const Npc& npc, bool at_home, const Disruptions& disruptions) {
  Day parts;
  for (const Activity& activity : day) {
    if (disruptions.cuts_off(activity.location) && (activity.location == npc.home) == at_home)
      parts.push_back(activity);
    for (const auto& [place, time] : disruptions.closures) {
      if (place != activity.location || (place == npc.home) != at_home) continue;
      if (const Stretch shut = overlap(time, activity.time); !shut.empty()) parts.push_back(during(activity, shut));
    }
  }
  return parts;
}

void leave_closed_places(Day& day, const Town& town, const Npc& npc, const Disruptions& disruptions) {
  const auto move = [&](const Activity& shut, LocationId place, Text idle_title) {
    // A meal or a night's sleep can move; other things belong to their place.
    const bool moves = shut.kind == ActivityKind::sleep || shut.kind == ActivityKind::eat;
    paint(day, {shut.time, place, moves ? shut.kind : ActivityKind::rest,
                moves ? town.plain_title(shut.kind) : town.strings[idle_title]});
  };
  for (const Activity& shut : shut_parts(day, npc, false, disruptions)) move(shut, npc.home, Text::title_at_home);
  if (npc.stationary) return;
  for (const Activity& shut : shut_parts(day, npc, true, disruptions)) {
    if (const auto refuge = find_refuge(town, npc, shut.time, disruptions)) move(shut, *refuge, Text::title_waiting);
  }
}

}  // namespace

Day lawful_day(const Town& town, const Npc& npc, Date date, const PlanDraft& draft) {
  int wakes = kUsualWaking;
  for (const PlanDraft::Entry& entry : draft.entries) {
    if (entry.kind != ActivityKind::sleep && entry.time.start >= 4 * 60) wakes = std::min(wakes, entry.time.start);
  }
  const Day at_home = day_at_home(town, npc, wakes, kUsualBedtime);
  Day day = at_home;
  for (const PlanDraft::Entry& entry : draft.entries) {
    paint_from(day, at_home, entry.time);
    const auto place = town.location_ids.find(entry.location_id);
    if (!place || !may_visit(town, npc, *place)) continue;
    const Label title = entry.title.empty() ? town.plain_title(entry.kind) : Label(entry.title);
    for (const Stretch open : times_allowed(town, npc, date, *place)) {
      paint(day, {overlap(entry.time, open), *place, entry.kind, title});
    }
  }
  for (const RoutineEntry& entry : npc.routine) {
    if (entry.fixed && entry.when.empty()) paint_entry(day, entry, date);
  }
  join_repeats(day);
  stay_out(day, town, npc);
  return day;
}

PlanDraft adapt_to_today(const Town& town, const Npc& npc, PlanDraft draft, Date written_for, const Plan& fallback) {
  for (const RoutineEntry& entry : npc.routine) {
    const auto then = entry.stretches_on(weekday(written_for));
    const auto today = entry.stretches_on(weekday(fallback.date));
    for (std::size_t part = 0; entry.when.empty() && part < then.size(); ++part) {
      if (then[part].empty() == today[part].empty()) continue;
      for (const Activity& usual : fallback.activities) {
        const Stretch time = overlap(usual.time, then[part].empty() ? today[part] : then[part]);
        if (!time.empty())
          draft.entries.push_back(
              {time, town.location(usual.location).id, usual.kind, std::string(usual.title.view())});
      }
    }
  }
  return draft;
}

bool Disruptions::closes(LocationId place, Stretch time) const {
  return cuts_off(place) || std::ranges::any_of(closures, [&](const Closure& each) {
           return each.place == place && !overlap(each.time, time).empty();
         });
}

PlanDraft to_draft(const Town& town, const Plan& plan) {
  PlanDraft draft{std::string(plan.goal.view())};
  for (const Activity& a : plan.activities) {
    draft.entries.push_back({a.time, town.location(a.location).id, a.kind, std::string(a.title.view())});
  }
  return draft;
}

void disrupt(Day& day, const Town& town, const Npc& npc, Date date, const Disruptions& disruptions,
             std::span<Attendance> gatherings) {
  const Day before = day;
  for (const auto& [tag, time] : disruptions.tags) {
    for (const RoutineEntry& entry : npc.routine) {
      if (entry.when.view() == tag) paint_entry(day, entry, date, time);
    }
  }
  if (!gatherings.empty()) attend(day, town, npc, date, disruptions, gatherings);
  if (!disruptions.closures.empty() || !disruptions.cut_off.empty()) leave_closed_places(day, town, npc, disruptions);
  if (day != before) join_repeats(day);
}

}  // namespace world_npc::planner
