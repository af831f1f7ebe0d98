#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "base/random.h"
#include "town/town.h"

// How other people change a fallback day.
namespace world_npc::planner {

struct Company {
  std::vector<NpcId> friends;
  std::vector<NpcId> enemies;
};

struct Visit {
  NpcId to{};
  Activity activity;
};

// Another's day, before their own company has changed it.
using DayOf = std::function<Day(const Npc&)>;

// Spends the NPC's free time away from its enemies and beside a friend, and takes its turn to call on those who cannot
// leave their place. What the author's routine says is left alone. Gives the visit that matters most to it, if any.
std::optional<Visit> seek_company(Day& day, const Town& town, const Npc& npc, Date date, const Company& company,
                                  const DayOf& day_of, Random& whims);

}  // namespace world_npc::planner
