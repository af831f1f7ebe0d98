#include "dream/commerce/agent_decisions.h"

#include <algorithm>

namespace world_npc::dream {

bool AgentDecisions::decide(Agent& agent, Millis now) {
  if (agent.trip || agent.party.task) return false;
  const Account& policy = *agent.policy;
  const auto any = [&](const std::vector<std::size_t>& jobs, auto attempt) {
    return std::ranges::any_of(jobs, [&](std::size_t job) { return (this->*attempt)(agent, job, now); });
  };
  return feed(agent, now) || any(policy.repairs, &AgentDecisions::go_to_repair) ||
         any(policy.deliveries, &AgentDecisions::go_to_collect) || any(policy.works, &AgentDecisions::go_to_work);
}

bool AgentDecisions::feed(Agent& agent, Millis now) {
  if (agent.party.satiety.at(now) > Agent::kHungry) return false;
  for (std::size_t good = 0; good < economy_.goods.size(); ++good) {
    if (books_.may_eat(agent.party, good, now)) continue;
    books_.eat(agent.party, good, now);
    return true;
  }
  return agent.policy->meal ? go_for_a_meal(agent, now) : agent.policy->shops && shop(agent, now);
}

bool AgentDecisions::shop(Agent& agent, Millis now) {
  for (std::size_t market = 0; market < state_.vendors.size(); ++market) {
    for (const Lot& lot : economy_.markets[market].lots) {
      if (economy_.goods[lot.good].food <= 0 || books_.may_buy(agent.party, market, lot.good) ||
          state_.is_served(market, agent.placement))
        continue;
      if (state_.is_in_range(state_.position(agent, now), market)) {
        books_.buy(agent.party, market, lot.good);
        return true;
      }
      state_.is_restless |=
          state_.scene.placements[agent.placement].route.has_value();  // Its route may bring it nearer.
    }
  }
  return false;
}

bool AgentDecisions::go_for_a_meal(Agent& agent, Millis now) {
  if (agent.is_held) return false;
  const Meal& meal = economy_.meals[*agent.policy->meal];
  for (const std::size_t market : meal.markets) {
    if (!state_.is_open(market) || books_.may_buy(agent.party, market, meal.good)) continue;
    auto path = trips_.way_to_market(agent, meal.grounds, state_.position(agent, now), market);
    // One who is already there would only set out and be turned away, once a second.
    if (!path || (path->size() == 1 && state_.is_served(market, agent.placement))) continue;
    trips_.set_out(agent, Purpose::buy, *agent.policy->meal, std::move(*path), now);
    agent.trip->market = market;
    return true;
  }
  return false;
}

int AgentDecisions::count_bound_for(Purpose purpose, std::size_t job) const {
  return static_cast<int>(std::ranges::count_if(state_.agents, [&](const Agent& other) {
    return other.trip && other.trip->purpose == purpose && other.trip->job == job && !other.party.task;
  }));
}

bool AgentDecisions::go_to_repair(Agent& agent, std::size_t repair, Millis now) {
  const Repair& job = economy_.repairs[repair];
  if (agent.is_held || state_.wreckage.damage().empty() || books_.may_begin(agent.party, TaskKind::repair, repair, now))
    return false;
  const Point from = state_.position(agent, now);
  if (std::ssize(trips_.noticed_targets(repair, from, now)) <= count_bound_for(Purpose::fetch, repair)) return false;
  auto path = trips_.way_to_market(agent, job.grounds, from, job.market);
  if (!path || !trips_.way_to_damage(agent, repair, path->back(), now)) return false;
  trips_.set_out(agent, Purpose::fetch, repair, std::move(*path), now);
  return true;
}

bool AgentDecisions::is_vendor_carrying(std::size_t market) const {
  const auto vendor = std::ranges::find(state_.agents, state_.vendors[market], &Agent::placement);
  return vendor != state_.agents.end() && vendor->trip &&
         (vendor->trip->purpose == Purpose::collect || vendor->trip->purpose == Purpose::deliver);
}

// Hours do not count: two markets may never be open together, so a courier waits at each.
bool AgentDecisions::go_to_collect(Agent& agent, std::size_t delivery, Millis now) {
  const Delivery& run = economy_.deliveries[delivery];
  if (agent.is_held || books_.may_begin(agent.party, TaskKind::delivery, delivery, now) ||
      books_.crew(TaskKind::delivery, delivery) + count_bound_for(Purpose::collect, delivery) >= run.capacity)
    return false;
  // Two vendors who each set out for the other's counter would wait there for ever.
  const bool is_vendor = std::ranges::count(state_.vendors, agent.placement) > 0;
  if (is_vendor && (is_vendor_carrying(run.from_market) || is_vendor_carrying(run.to_market))) return false;
  auto path = trips_.way_to_market(agent, run.grounds, state_.position(agent, now), run.from_market);
  if (!path || !trips_.way_to_market(agent, run.grounds, path->back(), run.to_market)) return false;
  trips_.set_out(agent, Purpose::collect, delivery, std::move(*path), now);
  return true;
}

// Whether it would begin a batch, if it stood at the counter.
bool AgentDecisions::is_wanted(const Agent& agent, std::size_t job, Millis now) const {
  const Work& work = economy_.works[job];
  return !agent.is_off_duty &&
         (!work.output || books_.stock_and_reserved(work.market, work.output->good) < work.target) &&
         !books_.may_begin(agent.party, TaskKind::work, job, now) && !state_.is_served(work.market, agent.placement);
}

bool AgentDecisions::work(Agent& agent, std::size_t job, Millis now) {
  const Work& work = economy_.works[job];
  if (!is_wanted(agent, job, now) || !state_.is_in_range(state_.position(agent, now), work.market)) return false;
  books_.begin(agent.party, {.kind = TaskKind::work, .job = job, .due = now + to_millis(work.seconds)});
  return true;
}

// One on a route makes a trip even of no length, since that is what stops it.
bool AgentDecisions::go_to_work(Agent& agent, std::size_t job, Millis now) {
  if (!state_.scene.placements[agent.placement].route && work(agent, job, now)) return true;
  const Work& work = economy_.works[job];
  if (!agent.policy->commutes || agent.is_held || !is_wanted(agent, job, now) ||
      books_.crew(TaskKind::work, job) + count_bound_for(Purpose::work, job) >= work.capacity)
    return false;
  auto path = trips_.way_to_market(agent, agent.policy->grounds, state_.position(agent, now), work.market);
  if (path) trips_.set_out(agent, Purpose::work, job, std::move(*path), now);
  return path.has_value();
}

// It finishes its batch, its talk or its shared meal first.
bool AgentDecisions::wants_to_change_duty(const Agent& agent, Millis now) const {
  return agent.policy->shift && !agent.party.task && !agent.is_held &&
         (!agent.trip || agent.trip->purpose == Purpose::go_home) && agent.is_off_duty == state_.is_on_duty(agent, now);
}

bool AgentDecisions::keep_shift(Agent& agent, Millis now) {
  if (!wants_to_change_duty(agent, now)) return false;
  const Shift& shift = economy_.shifts[*agent.policy->shift];
  const Point from = state_.position(agent, now);
  agent.is_off_duty = !agent.is_off_duty;
  const Point home = agent.is_off_duty ? shift.rest : state_.scene.placements[agent.placement].at;
  trips_.set_out(agent, Purpose::go_home, 0, trips_.way_home(agent, shift.grounds, from, home), now);
  agent.trip->home = home;
  return true;
}

}  // namespace world_npc::dream
