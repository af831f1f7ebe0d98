#include "dream/commerce/economy_state.h"

#include <algorithm>

namespace world_npc::dream {

EconomyState::EconomyState(const Scene& its_scene, const Wreckage& its_wreckage, Host& its_host, Millis now)
    : scene(its_scene), wreckage(its_wreckage), host(its_host) {
  for (const Market& market : economy.markets) vendors.push_back(*index_of(scene.placements, market.actor));
  for (const Account& account : economy.accounts) {
    if (account.actor.empty()) continue;
    agents.push_back({&account, *index_of(scene.placements, account.actor),
                      Party{{account.credits, account.capacity}, {account.satiety, now, account.drain_per_s}}});
  }
  open_at_last_step = open_markets();
}

bool EconomyState::is_open(std::size_t market) const {
  const auto& hours = economy.markets[market].hours;
  return !hours || dream::is_open(*hours, host.ms_since_midnight());
}

unsigned EconomyState::open_markets() const {
  unsigned bits = 0;
  for (std::size_t market = 0; market < vendors.size(); ++market) bits |= is_open(market) ? 1U << market : 0;
  return bits;
}

bool EconomyState::is_staffed(std::size_t market) const {
  const auto vendor = std::ranges::find(agents, vendors[market], &Agent::placement);
  if (vendor == agents.end()) return true;
  return !vendor->is_off_duty && (!vendor->trip || vendor->trip->path == Path{counter(market)});
}

bool EconomyState::is_in_range(std::optional<Point> at, std::size_t market) const {
  // The allowance is for a client that adds the radius to a position and is out by a rounding error.
  return at && distance(*at, counter(market)) <= economy.markets[market].radius + 1e-6 &&
         wreckage.sees(*at, counter(market));
}

Objection EconomyState::is_served(std::size_t market, std::optional<std::size_t> visitor) const {
  if (!is_open(market)) return Reason::closed;
  if (visitor != vendors[market] && !is_staffed(market)) return Reason::unstaffed;
  return {};
}

Objection EconomyState::at_counter(const Party& party, std::optional<Point> at, std::size_t market,
                                   std::optional<std::size_t> visitor) const {
  if (party.task) return Reason::has_task;
  if (!is_in_range(at, market)) return Reason::range;
  return is_served(market, visitor);
}

std::vector<std::size_t> EconomyState::targets(std::size_t repair, Point from) const {
  const Repair& job = economy.repairs[repair];
  std::vector<std::size_t> found;
  for (const auto& [index, blow] : wreckage.damage()) {
    const Collider& broken = scene.colliders[index];
    const auto& measure = scene.objects[scene.placements[broken.placement].object].measure;
    if (measure && std::ranges::count(job.kinds, measure->kind) > 0 && !books.is_claimed(index)) {
      found.push_back(index);
    }
  }
  std::ranges::stable_sort(found, {}, [&](std::size_t index) { return distance(from, scene.colliders[index].center); });
  return found;
}

bool EconomyState::is_ripe(Task& task, Millis now) {
  if (task.due > now) return false;
  if (task.kind != TaskKind::repair || !host.has_a_resident_in(scene.colliders[task.target])) return true;
  task.due = round_up(now, kDecisionMs, now);
  return false;
}

bool EconomyState::complete(Party& party, Millis now) {
  const Task task = *party.task;
  changed();
  if (!books.complete(party, now)) return false;
  if (task.kind == TaskKind::repair) host.mend(task.target);
  return true;
}

Point EconomyState::position(const Agent& agent, Millis now) const {
  if (agent.trip) return agent.trip->position(now);
  if (agent.is_off_duty) return economy.shifts[*agent.policy->shift].rest;
  const Placement& placement = scene.placements[agent.placement];
  return placement.route ? host.npc_at(agent.placement) : placement.at;
}

bool EconomyState::is_on_duty(const Agent& agent, Millis now) const {
  if (!agent.policy->shift) return false;
  const Shift& shift = economy.shifts[*agent.policy->shift];
  return is_open(shift.market) ||
         host.next_time_of_day(time_of_day(economy.markets[shift.market].hours->open)) <= now + to_millis(shift.lead_s);
}

}  // namespace world_npc::dream
