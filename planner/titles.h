#pragma once

#include <array>
#include <vector>

#include "base/label.h"
#include "town/town.h"

namespace world_npc::planner {

// The words of a day that no model or author wrote.
struct Titles {
  Label sleep;
  Label at_home;
  Label waiting;  // Somewhere else, because home is closed.
  Label breakfast;
  Label lunch;
  Label dinner;
  Label talking;
  std::array<Label, kActivityKindNames.size()> plain;  // One for each kind.
  std::vector<Label> morning_work;
  std::vector<Label> afternoon_work;
  std::vector<Label> company;
  std::vector<Label> pastimes;
  std::vector<Label> evening;
  std::vector<Label> workday_goals;
  std::vector<Label> free_day_goals;
  std::vector<Label> routine_goals;
};

[[nodiscard]] const Titles& titles_in(Language language);

}  // namespace world_npc::planner
