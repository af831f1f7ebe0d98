#include "planner/attendance.h"

#include <algorithm>
#include <array>

#include "planner/day_edit.h"

namespace world_npc::planner {
namespace {

// What would keep the NPC from a gathering, for each minute of the day.
using Duties = std::array<Absence, kMinutesPerDay>;

void mark(Duties& duties, Stretch time, Absence duty) {
  if (!time.empty()) std::fill(duties.begin() + time.start, duties.begin() + time.end, duty);
}

Duties duties_for(const Attendance& gathering, const Day& day, const Npc& npc, Date date,
                  const Disruptions& disruptions, std::span<const Attendance> earlier) {
  Duties duties{};
  for (const Activity& activity : day) {
    if (activity.kind == ActivityKind::sleep && !gathering.is_expected) mark(duties, activity.time, Absence::asleep);
    if (activity.kind == ActivityKind::work && !gathering.stops_work) mark(duties, activity.time, Absence::working);
  }
  for (const Attendance& other : earlier) {
    if (other.absence == Absence::none) mark(duties, other.activity.time, Absence::other_gathering);
  }
  for (const RoutineEntry& entry : npc.routine) {
    if (!entry.fixed) continue;
    for (const Stretch time : entry.stretches_on(weekday(date))) {
      if (entry.when.empty()) mark(duties, time, Absence::fixed);
      for (const auto& [tag, in_force] : disruptions.tags) {
        if (entry.when.view() == tag) mark(duties, overlap(time, in_force), Absence::fixed);
      }
    }
  }
  return duties;
}

Absence attend_one(Day& day, const Attendance& gathering, const Duties& duties) {
  const auto [start, end] = gathering.activity.time;
  int there = 0;
  Absence first_duty = Absence::none;
  for (int minute = start; minute < end; ++minute) {
    // One who works where it is held is at it anyway.
    const Activity& planned = activity_at(day, minute);
    const Absence duty = duties[static_cast<std::size_t>(minute)];
    const bool is_there = duty == Absence::none ||
                          (planned.location == gathering.activity.location && planned.kind != ActivityKind::sleep);
    there += is_there ? 1 : 0;
    if (!is_there && first_duty == Absence::none) first_duty = duty;
  }
  if (2 * there < end - start) return first_duty;
  for (int from = start, to = start; from < end; from = to) {
    const Absence duty = duties[static_cast<std::size_t>(from)];
    while (to < end && duties[static_cast<std::size_t>(to)] == duty) ++to;
    // Once there, it stays up for the rest.
    const bool stays_up = duty == Absence::asleep && from > start;
    if (duty == Absence::none || stays_up) paint(day, during(gathering.activity, {from, to}));
  }
  return Absence::none;
}

}  // namespace

void attend(Day& day, const Town& town, const Npc& npc, Date date, const Disruptions& disruptions,
            std::span<Attendance> gatherings) {
  for (std::size_t i = 0; i < gatherings.size(); ++i) {
    Attendance& gathering = gatherings[i];
    if (gathering.absence != Absence::none) continue;
    if (!can_reach(town, npc, gathering.activity.location) || disruptions.cuts_off(gathering.activity.location)) {
      gathering.absence = Absence::cannot_reach;
    } else if (disruptions.closes(gathering.activity.location, gathering.activity.time)) {
      gathering.absence = Absence::closed;
    } else {
      gathering.absence =
          attend_one(day, gathering, duties_for(gathering, day, npc, date, disruptions, gatherings.first(i)));
    }
  }
  join_repeats(day);
  stay_out(day, town, npc);
}

}  // namespace world_npc::planner
