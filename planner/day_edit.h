#pragma once

#include "town/town.h"

// Edits that keep a day whole.
namespace world_npc::planner {

// Puts `activity` over whatever was there. One with no length changes nothing.
void paint(Day& day, Activity activity);

// Puts what `source` has during `time` over `day`.
void paint_from(Day& day, const Day& source, Stretch time);

// Joins neighbours that differ only in their times.
void join_repeats(Day& day);

// Time that nothing was planned for.
[[nodiscard]] inline Activity gap_at_home(const Town& town, const Npc& npc, Stretch time) {
  return {time, npc.home, ActivityKind::rest, town.strings[language::Text::title_at_home]};
}

// Spends a short gap between two outings at one of them, and not on a walk home.
void stay_out(Day& day, const Town& town, const Npc& npc);

[[nodiscard]] inline Stretch overlap(Stretch a, Stretch b) {
  return {std::max(a.start, b.start), std::min(a.end, b.end)};
}

[[nodiscard]] inline Activity during(Activity activity, Stretch time) {
  activity.time = time;
  return activity;
}

}  // namespace world_npc::planner
