#pragma once

#include "executor/npcs/encounters.h"
#include "executor/npcs/plan_requests.h"

namespace world_npc::executor {

// All that the systems keep for each NPC, place or node. A city's takes long to make and to free, so a skip keeps it,
// and a reload has it made beforehand.
struct Tables {
  Tables(std::shared_ptr<const Town> of, const Options& options) : town(std::move(of)), requests(*town, options) {}

  std::shared_ptr<const Town> town;  // As it was when these were made.
  Timers timers{town->npcs.size()};
  std::vector<society::Society::Person> people = society::Society::people_of(*town);
  SocietyStore::Table society_store{*town};
  Router router{town->unedited().graph};
  Schedules::Table schedules{*town};
  Motion::Table motion{*town};
  PlanRequests::Table requests;
  Encounters::Table encounters{*town};
};

// What the change from one town to another needs that depends on the two alone.
struct Groundwork {
  Groundwork(std::shared_ptr<const Town> from, const std::shared_ptr<const Town>& to, const Options& options)
      : before(std::move(from)), tables(std::make_shared<Tables>(to, options)) {}

  std::shared_ptr<const Town> before;
  std::shared_ptr<Tables> tables;
  TownDiff diff{*before, *tables->town};
};

}  // namespace world_npc::executor
