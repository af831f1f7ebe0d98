#pragma once

#include <algorithm>
#include <span>
#include <string_view>

#include "town/town.h"

// What holds for a day whoever planned it.
namespace world_npc::planner {

// Makes a whole day of a draft. Time that it leaves out, and a stretch at a place that is unknown, closed, private
// or out of reach, is spent at home. `fixed` routine entries win.
[[nodiscard]] Day lawful_day(const Town& town, const Npc& npc, Date date, const PlanDraft& draft);

[[nodiscard]] PlanDraft to_draft(const Town& town, const Plan& plan);

// A model's day for `written_for`, mended where the routine differs between that weekday and today's.
[[nodiscard]] PlanDraft adapt_to_today(const Town& town, const Npc& npc, PlanDraft draft, Date written_for,
                                       const Plan& fallback);

// The part of a gathering that falls on one day, for one NPC.
struct Attendance {
  std::string_view id;
  Activity activity;
  bool stops_work = false;
  bool is_expected = false;  // It hosts, or is named: it gives up sleep too.
  Absence absence = Absence::none;
};

// What the notices in force and the season mean for one NPC on one day.
struct Disruptions {
  struct Tag {
    std::string_view tag;
    Stretch time;
  };
  struct Closure {
    LocationId place{};
    Stretch time;
  };

  std::vector<Tag> tags;
  std::vector<Closure> closures;
  std::span<const LocationId> cut_off;  // Sorted. Blocks keep it from these.

  [[nodiscard]] bool cuts_off(LocationId place) const { return std::ranges::binary_search(cut_off, place); }
  [[nodiscard]] bool closes(LocationId place, Stretch time) const;
};

// Switches `when` entries on, sends the NPC to each gathering that has no absence yet or else notes why not, and then
// sends it home from closed places. If home is closed too, it waits at an open place; a stationary NPC stays.
void disrupt(Day& day, const Town& town, const Npc& npc, Date date, const Disruptions& disruptions,
             std::span<Attendance> gatherings = {});

}  // namespace world_npc::planner
