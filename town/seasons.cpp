#include "town/seasons.h"

#include <chrono>

namespace world_npc {

Year::Year(const std::vector<Season>& seasons, Date first_day) : seasons_(seasons), first_day_(first_day) {
  for (const Season& season : seasons) length_ += season.days;
}

int Year::day_of_year(Date date) const {
  return ((static_cast<int>(date) - static_cast<int>(first_day_)) % length_ + length_) % length_;
}

Year::Day Year::at(Date date) const {
  if (seasons_.empty()) return {};
  Day day{seasons_.data(), day_of_year(date) + 1};
  for (; day.number > day.season->days; ++day.season) day.number -= day.season->days;
  return day;
}

bool Year::begins_on(const CalendarEvent& event, Date date) const {
  if (event.month == 0) return day_of_year(date) == event.day;
  const std::chrono::year_month_day civil(std::chrono::sys_days(std::chrono::days(static_cast<int>(date))));
  return civil.month() == std::chrono::month(static_cast<unsigned>(event.month)) &&
         civil.day() == std::chrono::day(static_cast<unsigned>(event.day));
}

Date Year::next(const CalendarEvent& event, Date from) const {
  if (event.month == 0) return from + (event.day - day_of_year(from) + length_) % length_;
  while (!begins_on(event, from)) from = from + 1;
  return from;
}

}  // namespace world_npc
