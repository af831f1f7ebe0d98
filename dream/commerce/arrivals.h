#pragma once

#include "dream/commerce/agent_decisions.h"
#include "dream/commerce/shared_meals.h"

namespace world_npc::dream {

// What an NPC does at the end of each walk.
class Arrivals {
 public:
  Arrivals(EconomyState& state, Trips& trips, AgentDecisions& decisions, const SharedMeals& shared_meals)
      : state_(state), trips_(trips), decisions_(decisions), shared_meals_(shared_meals) {}

  // Takes the NPC through every arrival that is due.
  void travel(Agent& agent, Millis now);
  // For a courier who waits for a counter to open or be staffed.
  void retry_counter(Agent& agent, Millis now);

 private:
  using Purpose = Trip::Purpose;

  // Each is false if the agent stays as it is for now.
  bool arrive(Agent& agent, Millis now);
  bool buy_meal(Agent& agent, Millis now);
  bool carry(Agent& agent, Millis now);
  bool fetch_kit(Agent& agent, Millis now);
  bool stay_at_work(Agent& agent, Millis now);

  EconomyState& state_;
  const Economy& economy_ = state_.economy;
  Books& books_ = state_.books;
  Trips& trips_;
  AgentDecisions& decisions_;
  const SharedMeals& shared_meals_;
};

}  // namespace world_npc::dream
