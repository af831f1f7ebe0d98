#include <algorithm>

#include "dream/commerce/commerce.h"

namespace world_npc::dream {
namespace {

// An NPC looks for a way to this many of the nearest broken things, and leaves the rest to residents.
constexpr std::size_t kMaxTargetsTried = 8;

}  // namespace

Point Commerce::position(const Agent& agent, Millis now) const {
  if (agent.trip) return agent.trip->position(now);
  if (agent.is_off_duty) return economy_.shifts[*agent.policy->shift].rest;
  const Placement& placement = scene_.placements[agent.placement];
  return placement.route ? host_.npc_at(agent.placement) : placement.at;
}

const Grounds& Commerce::grounds_of_trip(const Agent& agent) const {
  const Purpose purpose = agent.trip->purpose;
  const std::size_t job = agent.trip->job;
  if (purpose == Purpose::work) return agent.policy->grounds;
  if (purpose <= Purpose::eat) return economy_.meals[job].grounds;
  if (purpose <= Purpose::deliver) return economy_.deliveries[job].grounds;
  return purpose <= Purpose::mend ? economy_.repairs[job].grounds : economy_.socials[job].grounds;
}

std::optional<Path> Commerce::way_to_market(const Agent& agent, const Grounds& grounds, Point from,
                                            std::size_t market) {
  auto path = ways_.to_counter({grounds, agent.placement, from}, counter(market), economy_.markets[market].radius);
  is_restless_ |= !path && scene_.placements[agent.placement].route;  // There may be a way from farther on.
  return path;
}

std::optional<std::pair<std::size_t, Path>> Commerce::way_to_damage(const Agent& agent, std::size_t repair, Point from,
                                                                    Millis now) {
  const Repair& job = economy_.repairs[repair];
  std::vector<std::size_t> broken = noticed_targets(repair, from, now);
  broken.resize(std::min(broken.size(), kMaxTargetsTried));
  for (const std::size_t target : broken) {
    if (auto path = ways_.to_mend({job.grounds, agent.placement, from}, scene_.colliders[target]))
      return std::pair(target, std::move(*path));
  }
  return std::nullopt;
}

// No one is left stranded: where the ground gives no way home, it leaves the ground, and only then its solids.
Path Commerce::way_home(const Agent& agent, const Grounds& grounds, Point from, Point home) {
  auto path = ways_.to_point({grounds, agent.placement, from}, home);
  if (!path) path = ways_.to_point({Grounds{}, agent.placement, from}, home);
  return path.value_or(Path{from, home});
}

void Commerce::set_out(Agent& agent, Purpose purpose, std::size_t job, Path path, Millis now) {
  const Point home = agent.trip ? agent.trip->home : path.front();
  agent.trip = {.purpose = purpose, .job = job, .home = home, .path = std::move(path)};
  start_walking(agent, now);
}

void Commerce::start_walking(Agent& agent, Millis now) {
  Trip& trip = *agent.trip;
  trip.sets_out = trip.arrives = now;
  if (trip.path.size() > 1)
    trip.arrives = agent.is_held ? kNever : now + std::max<Millis>(1, to_millis(path_length(trip.path) / Trip::kSpeed));
  changed();
}

void Commerce::hold(std::size_t placement, bool is_held, Millis now) {
  const auto agent = std::ranges::find(agents_, placement, &Agent::placement);
  if (agent == agents_.end() || std::exchange(agent->is_held, is_held) == is_held) return;
  is_restless_ = true;
  if (!agent->trip || agent->trip->arrives <= now) return;
  Trip& trip = *agent->trip;
  if (is_held) {
    const auto [at, leg] = along_path(
        trip.path, static_cast<double>(now - trip.sets_out) / static_cast<double>(trip.arrives - trip.sets_out));
    trip.path.erase(trip.path.begin(), trip.path.begin() + static_cast<std::ptrdiff_t>(leg));
    trip.path[0] = at;
  }
  start_walking(*agent, now);
}

void Commerce::go_home(Agent& agent, Millis now) {
  if (agent.party.task) books_.cancel(agent.party);
  const Trip& trip = *agent.trip;
  set_out(agent, Purpose::go_home, 0, way_home(agent, grounds_of_trip(agent), trip.position(now), trip.home), now);
}

void Commerce::travel(Agent& agent, Millis now) {
  while (agent.trip && !agent.trip->is_waiting && agent.trip->arrives <= now && arrive(agent, now)) changed();
}

bool Commerce::arrive(Agent& agent, Millis now) {
  Trip& trip = *agent.trip;
  const bool is_new = !std::exchange(trip.has_arrived, true);
  if (is_new) changed();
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
      for (auto& [user_id, meal] : tasks_) {
        if (!is_new || meal.kind != TaskKind::shared_meal || &agents_[meal.target] != &agent) continue;
        meal.due = now + to_millis(economy_.socials[meal.job].eat_s);
        news_.residents.insert(user_id);
      }
      return false;
    case Purpose::work: return stay_at_work(agent, now);
    case Purpose::go_home: agent.trip.reset(); return true;
  }
  go_home(agent, now);
  return true;
}

bool Commerce::buy_meal(Agent& agent, Millis now) {
  const Trip& trip = *agent.trip;
  const Meal& meal = economy_.meals[trip.job];
  const Point at = trip.path.back();
  if (is_served(trip.market, agent.placement) || books_.may_buy(agent.party, trip.market, meal.good)) {
    go_home(agent, now);
    return true;
  }
  books_.buy(agent.party, trip.market, meal.good);
  const std::vector<SeatRef> seats = free_seats(meal.seats, at);
  const auto path = seats.empty() ? std::nullopt : ways_.to_seat({meal.grounds, agent.placement, at}, seats[0]);
  set_out(agent, Purpose::eat, trip.job, path.value_or(Path{at}), now);
  return true;
}

bool Commerce::carry(Agent& agent, Millis now) {
  Trip& trip = *agent.trip;
  const Delivery& run = economy_.deliveries[trip.job];
  const bool collects = trip.purpose == Purpose::collect;
  const bool fits = !collects || !books_.may_begin(agent.party, TaskKind::delivery, trip.job, now);
  trip.is_waiting = fits && is_served(collects ? run.from_market : run.to_market, agent.placement);
  if (trip.is_waiting) return false;
  if (!collects) complete(agent.party, now);
  auto path = collects && fits ? way_to_market(agent, run.grounds, trip.path.back(), run.to_market) : std::nullopt;
  if (!path) {
    go_home(agent, now);
    return true;
  }
  books_.begin(agent.party, {.kind = TaskKind::delivery, .job = trip.job});
  set_out(agent, Purpose::deliver, trip.job, std::move(*path), now);
  return true;
}

bool Commerce::fetch_kit(Agent& agent, Millis now) {
  const std::size_t repair = agent.trip->job;
  auto way = books_.may_begin(agent.party, TaskKind::repair, repair, now)
                 ? std::nullopt
                 : way_to_damage(agent, repair, agent.trip->path.back(), now);
  if (!way) {
    go_home(agent, now);
    return true;
  }
  books_.begin(agent.party, {.kind = TaskKind::repair, .job = repair, .target = way->first});
  set_out(agent, Purpose::mend, repair, std::move(way->second), now);
  return true;
}

// It takes one batch after another, and goes back only when there is none for it here.
bool Commerce::stay_at_work(Agent& agent, Millis now) {
  if (agent.party.task) return false;
  if (feed(agent, now)) return true;
  for (const std::size_t job : agent.policy->works) {
    if ((agent.policy->shift && !is_on_duty(agent, now)) || !work(agent, job, now)) continue;
    agent.trip->job = job;
    return true;
  }
  go_home(agent, now);
  return true;
}

}  // namespace world_npc::dream
