#include "dream/commerce/arrivals.h"

#include <algorithm>

namespace world_npc::dream {

void Arrivals::travel(Agent& agent, Millis now) {
  while (agent.trip && !agent.trip->is_waiting && agent.trip->arrives <= now && arrive(agent, now)) state_.changed();
}

void Arrivals::retry_counter(Agent& agent, Millis now) {
  if (agent.trip && agent.trip->is_waiting && carry(agent, now)) travel(agent, now);
}

bool Arrivals::arrive(Agent& agent, Millis now) {
  Trip& trip = *agent.trip;
  const bool is_new = !std::exchange(trip.has_arrived, true);
  if (is_new) state_.changed();
  switch (trip.purpose) {
    case Purpose::buy: return buy_meal(agent, now);
    case Purpose::eat: {
      const Meal& meal = economy_.meals[trip.job];
      if (is_new) trip.ends = now + to_millis(meal.eat_s);
      if (now < trip.ends) return false;
      if (!books_.may_eat(agent.party, meal.good, now)) books_.eat(agent.party, meal.good, now);
      break;
    }
    case Purpose::collect:
    case Purpose::deliver: return carry(agent, now);
    case Purpose::fetch: return fetch_kit(agent, now);
    case Purpose::mend:
      if (!agent.party.task) break;
      if (is_new) agent.party.task->due = now + to_millis(economy_.repairs[trip.job].seconds);
      return false;
    case Purpose::share:
      for (auto& [user_id, meal] : state_.resident_tasks) {
        if (!is_new || meal.kind != TaskKind::shared_meal || &state_.agents[meal.target] != &agent) continue;
        meal.due = now + to_millis(economy_.socials[meal.job].eat_s);
        state_.news.residents.insert(user_id);
      }
      return false;
    case Purpose::work: return stay_at_work(agent, now);
    case Purpose::go_home: agent.trip.reset(); return true;
  }
  trips_.go_home(agent, now);
  return true;
}

bool Arrivals::buy_meal(Agent& agent, Millis now) {
  const Trip& trip = *agent.trip;
  const Meal& meal = economy_.meals[trip.job];
  const Point at = trip.path.back();
  if (state_.is_served(trip.market, agent.placement) || books_.may_buy(agent.party, trip.market, meal.good)) {
    trips_.go_home(agent, now);
    return true;
  }
  books_.buy(agent.party, trip.market, meal.good);
  const std::vector<SeatRef> seats = shared_meals_.free_seats(meal.seats, at);
  const auto path = seats.empty() ? std::nullopt : state_.ways.to_seat({meal.grounds, agent.placement, at}, seats[0]);
  trips_.set_out(agent, Purpose::eat, trip.job, path.value_or(Path{at}), now);
  return true;
}

bool Arrivals::carry(Agent& agent, Millis now) {
  Trip& trip = *agent.trip;
  const Delivery& run = economy_.deliveries[trip.job];
  const bool collects = trip.purpose == Purpose::collect;
  const bool fits = !collects || !books_.may_begin(agent.party, TaskKind::delivery, trip.job, now);
  trip.is_waiting = fits && state_.is_served(collects ? run.from_market : run.to_market, agent.placement);
  if (trip.is_waiting) return false;
  if (!collects) state_.complete(agent.party, now);
  auto path =
      collects && fits ? trips_.way_to_market(agent, run.grounds, trip.path.back(), run.to_market) : std::nullopt;
  if (!path) {
    trips_.go_home(agent, now);
    return true;
  }
  books_.begin(agent.party, {.kind = TaskKind::delivery, .job = trip.job});
  trips_.set_out(agent, Purpose::deliver, trip.job, std::move(*path), now);
  return true;
}

bool Arrivals::fetch_kit(Agent& agent, Millis now) {
  const std::size_t repair = agent.trip->job;
  auto way = books_.may_begin(agent.party, TaskKind::repair, repair, now)
                 ? std::nullopt
                 : trips_.way_to_damage(agent, repair, agent.trip->path.back(), now);
  if (!way) {
    trips_.go_home(agent, now);
    return true;
  }
  books_.begin(agent.party, {.kind = TaskKind::repair, .job = repair, .target = way->first});
  trips_.set_out(agent, Purpose::mend, repair, std::move(way->second), now);
  return true;
}

// It takes one batch after another, and goes back only when there is none for it here.
bool Arrivals::stay_at_work(Agent& agent, Millis now) {
  if (agent.party.task) return false;
  if (decisions_.feed(agent, now)) return true;
  for (const std::size_t job : agent.policy->works) {
    if ((agent.policy->shift && !state_.is_on_duty(agent, now)) || !decisions_.work(agent, job, now)) continue;
    agent.trip->job = job;
    return true;
  }
  trips_.go_home(agent, now);
  return true;
}

}  // namespace world_npc::dream
