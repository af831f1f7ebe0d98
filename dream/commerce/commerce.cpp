#include "dream/commerce/commerce.h"

#include <algorithm>

namespace world_npc::dream {

void Commerce::settle(Millis now) {
  if (const unsigned open = state_.open_markets(); open != std::exchange(state_.open_at_last_step, open))
    state_.is_restless = true;
  for (Agent& agent : state_.agents) {
    if (agent.party.task && state_.is_ripe(*agent.party.task, now)) state_.complete(agent.party, now);
  }
  for (auto next = state_.resident_tasks.begin(); next != state_.resident_tasks.end();)
    orders_.review(std::string((next++)->first), now);
  for (Agent& agent : state_.agents) {
    arrivals_.travel(agent, now);
    if (decisions_.keep_shift(agent, now)) arrivals_.travel(agent, now);
  }
}

void Commerce::step(Millis now) {
  settle(now);
  if (now % kDecisionMs != 0) return;
  state_.is_restless = false;
  // Each round starts one further along, so that no NPC always has the first pick.
  const auto round = static_cast<std::size_t>(now / kDecisionMs);
  for (std::size_t i = 0; i < state_.agents.size(); ++i) {
    Agent& agent = state_.agents[(round + i) % state_.agents.size()];
    arrivals_.retry_counter(agent, now);
    if (!decisions_.decide(agent, now)) continue;
    state_.changed();
    arrivals_.travel(agent, now);
  }
}

Answer<> Commerce::carry_out(const std::string& user_id, const Order& order, Millis now) {
  if (auto known = recognizes(order); !known) return known;
  settle(now);
  return orders_.carry_out(user_id, order, now);
}

// With nothing else changed, an NPC decides as it did last time until it gets hungry or damage has been noticed.
Millis Commerce::next_step(const Agent& agent, Millis now) const {
  Millis step = agent.party.task ? agent.party.task->due : kNever;
  if (const auto& trip = agent.trip; trip && !trip->is_waiting) {
    const bool stays =
        trip->purpose == Purpose::mend || trip->purpose == Purpose::share || trip->purpose == Purpose::work;
    if (!stays || !trip->has_arrived) step = std::min(step, std::max(trip->arrives, trip->ends));
  }
  if (agent.policy->shift) {
    const Shift& shift = economy().shifts[*agent.policy->shift];
    const Millis opens = state_.host.next_time_of_day(time_of_day(economy().markets[shift.market].hours->open));
    if (opens < kNever && opens - to_millis(shift.lead_s) > now) step = std::min(step, opens - to_millis(shift.lead_s));
    if (decisions_.wants_to_change_duty(agent, now)) step = now;
  }
  Millis decision = kNever;
  if (const Satiety& satiety = agent.party.satiety;
      satiety.drain_per_s > 0 && satiety.at(now / kDecisionMs * kDecisionMs) > Agent::kHungry) {
    // Early by more than satiety's rounding, and never by more than it takes to look again.
    const double seconds = std::min((satiety.value - Agent::kHungry - 1e-6) / satiety.drain_per_s, 1e9);
    decision = satiety.since + static_cast<Millis>(seconds * 1000);
  }
  for (const std::size_t repair : agent.policy->repairs) {
    for (const auto& entry : state_.wreckage.damage()) {
      const Millis noticed = entry.second.at + to_millis(economy().repairs[repair].dispatch_s);
      if (noticed > now / kDecisionMs * kDecisionMs) decision = std::min(decision, noticed);
    }
  }
  return std::min(round_up(step, kStepMs, now), round_up(decision, kDecisionMs, now));
}

Millis Commerce::next_step(Millis now) const {
  Millis next = state_.is_restless ? round_up(now, kDecisionMs, now) : kNever;
  const auto by = [&](Millis time) { next = std::min(next, round_up(time, kStepMs, now)); };
  if (state_.open_at_last_step != state_.open_markets()) by(now);
  for (const Market& market : economy().markets) {
    if (!market.hours) continue;
    by(state_.host.next_time_of_day(time_of_day(market.hours->open)));
    by(state_.host.next_time_of_day(time_of_day(market.hours->close)));
  }
  for (const auto& [user_id, task] : state_.resident_tasks) {
    by(std::min({task.due, task.expires, task.absent_since ? *task.absent_since + kAbsenceMs : kNever}));
    if (task.kind == TaskKind::shared_meal && shared_meals_.is_spoiled(task, now)) by(now);
  }
  for (const Agent& agent : state_.agents) next = std::min(next, next_step(agent, now));
  return next;
}

}  // namespace world_npc::dream
