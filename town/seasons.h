#pragma once

#include <string>
#include <vector>

#include "worldgraph/location.h"

// The world file's "calendar": seasons that repeat, and the events of the year.
namespace world_npc {

struct Season {
  std::string id;  // In lower case, as tags are.
  std::string name;
  int days = 1;
};

struct CalendarEvent {
  std::string id;
  std::string text;
  int month = 0;  // From 1. With 0, `day` counts from the first day of the first season, which is 0.
  int day = 0;
  Stretch time;  // An end at or before the start falls on the next day.
  LocationId location{};
  std::vector<NpcId> who;  // Sorted. If empty, anyone may come.

  [[nodiscard]] CalendarTime ends(Date begun) const {
    return CalendarTime::at(begun + (time.empty() ? 1 : 0), time.end);
  }
};

// The seasons, laid on the dates from the one on which the first of them begins.
class Year {
 public:
  struct Day {
    const Season* season = nullptr;  // Null in a town that has none.
    int number = 0;                  // In the season, from 1.
  };

  // `seasons` must outlive it.
  Year(const std::vector<Season>& seasons, Date first_day);

  [[nodiscard]] Day at(Date date) const;
  [[nodiscard]] bool begins_on(const CalendarEvent& event, Date date) const;
  // The first such date from `from` on.
  [[nodiscard]] Date next(const CalendarEvent& event, Date from) const;

 private:
  [[nodiscard]] int day_of_year(Date date) const;

  const std::vector<Season>& seasons_;
  Date first_day_;
  int length_ = 0;
};

}  // namespace world_npc
