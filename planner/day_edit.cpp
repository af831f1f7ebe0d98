#include "planner/day_edit.h"

#include <algorithm>

namespace world_npc::planner {

void paint(Day& day, Activity activity) {
  const Stretch time = activity.time = overlap(activity.time, {});
  if (time.empty()) return;
  auto first = std::ranges::find_if(day, [&](const Activity& a) { return a.time.end > time.start; });
  if (first->time.start < time.start) {
    Activity rest = during(*first, {time.start, first->time.end});
    first->time.end = time.start;
    first = day.insert(first + 1, std::move(rest));
  }
  const auto kept = std::find_if(first, day.end(), [&](const Activity& a) { return a.time.end > time.end; });
  if (kept != day.end()) kept->time.start = time.end;
  day.insert(day.erase(first, kept), std::move(activity));
}

void paint_from(Day& day, const Day& source, Stretch time) {
  for (const Activity& activity : source) paint(day, during(activity, overlap(activity.time, time)));
}

void stay_out(Day& day, const Town& town, const Npc& npc) {
  constexpr int kLongestGap = 20;
  for (std::size_t i = 1; i + 1 < day.size(); ++i) {
    Activity& gap = day[i];
    const std::array beside{day[i - 1].location, day[i + 1].location};
    if (gap.time.end - gap.time.start > kLongestGap || std::ranges::count(beside, npc.home) > 0 ||
        !is_a_gap(town, npc, gap))
      continue;
    const auto* open = std::ranges::find_if(beside, [&](LocationId place) {
      return town.location(place).hours.covers(gap.time) && may_visit(town, npc, place);
    });
    if (open != beside.end()) gap = {gap.time, *open, ActivityKind::leisure, town.plain_title(ActivityKind::leisure)};
  }
}

void join_repeats(Day& day) {
  std::size_t last = 0;
  for (std::size_t i = 1; i < day.size(); ++i) {
    if (day[i].location == day[last].location && day[i].kind == day[last].kind && day[i].title == day[last].title) {
      day[last].time.end = day[i].time.end;
    } else if (++last != i) {
      day[last] = std::move(day[i]);
    }
  }
  day.resize(last + 1);
}

}  // namespace world_npc::planner
