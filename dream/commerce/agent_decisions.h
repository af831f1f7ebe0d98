#pragma once

#include "dream/commerce/trips.h"

namespace world_npc::dream {

// What an NPC sets out to do. Each action is false if the NPC stays as it is.
class AgentDecisions {
 public:
  AgentDecisions(EconomyState& state, Trips& trips) : state_(state), trips_(trips) {}

  bool decide(Agent& agent, Millis now);
  bool feed(Agent& agent, Millis now);
  bool work(Agent& agent, std::size_t job, Millis now);
  bool keep_shift(Agent& agent, Millis now);
  [[nodiscard]] bool wants_to_change_duty(const Agent& agent, Millis now) const;

 private:
  using Purpose = Trip::Purpose;

  bool shop(Agent& agent, Millis now);
  bool go_for_a_meal(Agent& agent, Millis now);
  [[nodiscard]] bool is_vendor_carrying(std::size_t market) const;
  bool go_to_repair(Agent& agent, std::size_t repair, Millis now);
  bool go_to_collect(Agent& agent, std::size_t delivery, Millis now);
  [[nodiscard]] bool is_wanted(const Agent& agent, std::size_t job, Millis now) const;
  bool go_to_work(Agent& agent, std::size_t job, Millis now);
  [[nodiscard]] int count_bound_for(Purpose purpose, std::size_t job) const;

  EconomyState& state_;
  const Economy& economy_ = state_.economy;
  Books& books_ = state_.books;
  Trips& trips_;
};

}  // namespace world_npc::dream
