#include <algorithm>

#include "dream/commerce/commerce.h"

namespace world_npc::dream {

void Commerce::decide(Agent& agent, Millis now) {
  if (agent.trip && agent.trip->is_waiting && carry(agent, now)) travel(agent, now);
  if (agent.trip || agent.party.task) return;
  const Account& policy = *agent.policy;
  const auto any = [&](const std::vector<std::size_t>& jobs, auto attempt) {
    return std::ranges::any_of(jobs, [&](std::size_t job) { return (this->*attempt)(agent, job, now); });
  };
  if (feed(agent, now) || any(policy.repairs, &Commerce::go_to_repair) ||
      any(policy.deliveries, &Commerce::go_to_collect) || any(policy.works, &Commerce::go_to_work)) {
    changed();
    travel(agent, now);
  }
}

bool Commerce::feed(Agent& agent, Millis now) {
  if (agent.party.satiety.at(now) > kHungry) return false;
  for (std::size_t good = 0; good < economy_.goods.size(); ++good) {
    if (books_.may_eat(agent.party, good, now)) continue;
    books_.eat(agent.party, good, now);
    return true;
  }
  return agent.policy->meal ? go_for_a_meal(agent, now) : agent.policy->shops && shop(agent, now);
}

bool Commerce::shop(Agent& agent, Millis now) {
  for (std::size_t market = 0; market < vendors_.size(); ++market) {
    for (const Lot& lot : economy_.markets[market].lots) {
      if (economy_.goods[lot.good].food <= 0 || books_.may_buy(agent.party, market, lot.good) ||
          is_served(market, agent.placement))
        continue;
      if (is_in_range(position(agent, now), market)) {
        books_.buy(agent.party, market, lot.good);
        return true;
      }
      is_restless_ |= scene_.placements[agent.placement].route.has_value();  // Its route may bring it nearer.
    }
  }
  return false;
}

bool Commerce::go_for_a_meal(Agent& agent, Millis now) {
  if (agent.is_held) return false;
  const Meal& meal = economy_.meals[*agent.policy->meal];
  for (const std::size_t market : meal.markets) {
    if (!is_open(market) || books_.may_buy(agent.party, market, meal.good)) continue;
    auto path = way_to_market(agent, meal.grounds, position(agent, now), market);
    // One who is already there would only set out and be turned away, once a second.
    if (!path || (path->size() == 1 && is_served(market, agent.placement))) continue;
    set_out(agent, Purpose::buy, *agent.policy->meal, std::move(*path), now);
    agent.trip->market = market;
    return true;
  }
  return false;
}

int Commerce::count_bound_for(Purpose purpose, std::size_t job) const {
  return static_cast<int>(std::ranges::count_if(agents_, [&](const Agent& other) {
    return other.trip && other.trip->purpose == purpose && other.trip->job == job && !other.party.task;
  }));
}

// An NPC keeps to its job's own grounds, where a resident may go anywhere.
std::vector<std::size_t> Commerce::noticed_targets(std::size_t repair, Point from, Millis now) {
  const Repair& job = economy_.repairs[repair];
  std::vector<std::size_t> found = targets(repair, from);
  std::erase_if(found, [&](std::size_t index) {
    const Collider& broken = scene_.colliders[index];
    return wreckage_.damage().at(index).at > now - to_millis(job.dispatch_s) ||
           !ways_.ground(job.grounds).serves(broken.center, broken.radius);
  });
  return found;
}

bool Commerce::go_to_repair(Agent& agent, std::size_t repair, Millis now) {
  const Repair& job = economy_.repairs[repair];
  if (agent.is_held || wreckage_.damage().empty() || books_.may_begin(agent.party, TaskKind::repair, repair, now))
    return false;
  const Point from = position(agent, now);
  if (std::ssize(noticed_targets(repair, from, now)) <= count_bound_for(Purpose::fetch, repair)) return false;
  auto path = way_to_market(agent, job.grounds, from, job.market);
  if (!path || !way_to_damage(agent, repair, path->back(), now)) return false;
  set_out(agent, Purpose::fetch, repair, std::move(*path), now);
  return true;
}

bool Commerce::is_vendor_carrying(std::size_t market) const {
  const auto vendor = std::ranges::find(agents_, vendors_[market], &Agent::placement);
  return vendor != agents_.end() && vendor->trip &&
         (vendor->trip->purpose == Purpose::collect || vendor->trip->purpose == Purpose::deliver);
}

// Hours do not count: two markets may never be open together, so a courier waits at each.
bool Commerce::go_to_collect(Agent& agent, std::size_t delivery, Millis now) {
  const Delivery& run = economy_.deliveries[delivery];
  if (agent.is_held || books_.may_begin(agent.party, TaskKind::delivery, delivery, now) ||
      books_.crew(TaskKind::delivery, delivery) + count_bound_for(Purpose::collect, delivery) >= run.capacity)
    return false;
  // Two vendors who each set out for the other's counter would wait there for ever.
  const bool is_vendor = std::ranges::count(vendors_, agent.placement) > 0;
  if (is_vendor && (is_vendor_carrying(run.from_market) || is_vendor_carrying(run.to_market))) return false;
  auto path = way_to_market(agent, run.grounds, position(agent, now), run.from_market);
  if (!path || !way_to_market(agent, run.grounds, path->back(), run.to_market)) return false;
  set_out(agent, Purpose::collect, delivery, std::move(*path), now);
  return true;
}

// Whether it would begin a batch, if it stood at the counter.
bool Commerce::is_wanted(const Agent& agent, std::size_t job, Millis now) const {
  const Work& work = economy_.works[job];
  return !agent.is_off_duty &&
         (!work.output || books_.stock_and_reserved(work.market, work.output->good) < work.target) &&
         !books_.may_begin(agent.party, TaskKind::work, job, now) && !is_served(work.market, agent.placement);
}

bool Commerce::work(Agent& agent, std::size_t job, Millis now) {
  const Work& work = economy_.works[job];
  if (!is_wanted(agent, job, now) || !is_in_range(position(agent, now), work.market)) return false;
  books_.begin(agent.party, {.kind = TaskKind::work, .job = job, .due = now + to_millis(work.seconds)});
  return true;
}

// One on a route makes a trip even of no length, since that is what stops it.
bool Commerce::go_to_work(Agent& agent, std::size_t job, Millis now) {
  if (!scene_.placements[agent.placement].route && work(agent, job, now)) return true;
  const Work& work = economy_.works[job];
  if (!agent.policy->commutes || agent.is_held || !is_wanted(agent, job, now) ||
      books_.crew(TaskKind::work, job) + count_bound_for(Purpose::work, job) >= work.capacity)
    return false;
  auto path = way_to_market(agent, agent.policy->grounds, position(agent, now), work.market);
  if (path) set_out(agent, Purpose::work, job, std::move(*path), now);
  return path.has_value();
}

bool Commerce::is_on_duty(const Agent& agent, Millis now) const {
  if (!agent.policy->shift) return false;
  const Shift& shift = economy_.shifts[*agent.policy->shift];
  return is_open(shift.market) || host_.next_time_of_day(time_of_day(economy_.markets[shift.market].hours->open)) <=
                                      now + to_millis(shift.lead_s);
}

// It finishes its batch, its talk or its shared meal first.
bool Commerce::wants_to_change_duty(const Agent& agent, Millis now) const {
  return agent.policy->shift && !agent.party.task && !agent.is_held &&
         (!agent.trip || agent.trip->purpose == Purpose::go_home) && agent.is_off_duty == is_on_duty(agent, now);
}

void Commerce::keep_shift(Agent& agent, Millis now) {
  if (!wants_to_change_duty(agent, now)) return;
  const Shift& shift = economy_.shifts[*agent.policy->shift];
  const Point from = position(agent, now);
  agent.is_off_duty = !agent.is_off_duty;
  const Point home = agent.is_off_duty ? shift.rest : scene_.placements[agent.placement].at;
  set_out(agent, Purpose::go_home, 0, way_home(agent, shift.grounds, from, home), now);
  agent.trip->home = home;
  travel(agent, now);
}

}  // namespace world_npc::dream
