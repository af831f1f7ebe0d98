#include "dream/commerce/commerce.h"

#include <algorithm>

namespace world_npc::dream {
namespace {

// The first multiple of `period` that is after `now`, and not before `time`.
Millis round_up(Millis time, Millis period, Millis now) {
  return time >= kNever ? kNever : (std::max(time, now + 1) + period - 1) / period * period;
}

}  // namespace

Commerce::Commerce(const Scene& scene, const Wreckage& wreckage, Host& host, Millis now)
    : scene_(scene), economy_(*scene.economy), wreckage_(wreckage), host_(host), books_(economy_), ways_(scene) {
  for (const Market& market : economy_.markets) vendors_.push_back(*index_of(scene.placements, market.actor));
  for (const Account& account : economy_.accounts) {
    if (account.actor.empty()) continue;
    agents_.push_back({&account, *index_of(scene.placements, account.actor),
                       Party{{account.credits, account.capacity}, {account.satiety, now, account.drain_per_s}}});
  }
  open_ = open_markets();
}

bool Commerce::is_open(std::size_t market) const {
  const auto& hours = economy_.markets[market].hours;
  return !hours || dream::is_open(*hours, host_.ms_since_midnight());
}

unsigned Commerce::open_markets() const {
  unsigned bits = 0;
  for (std::size_t market = 0; market < vendors_.size(); ++market) bits |= is_open(market) ? 1U << market : 0;
  return bits;
}

bool Commerce::is_staffed(std::size_t market) const {
  const auto vendor = std::ranges::find(agents_, vendors_[market], &Agent::placement);
  if (vendor == agents_.end()) return true;
  return !vendor->is_off_duty && (!vendor->trip || vendor->trip->path == Path{counter(market)});
}

bool Commerce::is_in_range(std::optional<Point> at, std::size_t market) const {
  // The allowance is for a client that adds the radius to a position and is out by a rounding error.
  return at && distance(*at, counter(market)) <= economy_.markets[market].radius + 1e-6 &&
         wreckage_.sees(*at, counter(market));
}

Objection Commerce::is_served(std::size_t market, std::optional<std::size_t> visitor) const {
  if (!is_open(market)) return Reason::closed;
  if (visitor != vendors_[market] && !is_staffed(market)) return Reason::unstaffed;
  return {};
}

Objection Commerce::at_counter(const Party& party, std::optional<Point> at, std::size_t market,
                               std::optional<std::size_t> visitor) const {
  if (party.task) return Reason::has_task;
  if (!is_in_range(at, market)) return Reason::range;
  return is_served(market, visitor);
}

std::vector<std::size_t> Commerce::targets(std::size_t repair, Point from) const {
  const Repair& job = economy_.repairs[repair];
  std::vector<std::size_t> found;
  for (const auto& [index, blow] : wreckage_.damage()) {
    const Collider& broken = scene_.colliders[index];
    const auto& measure = scene_.objects[scene_.placements[broken.placement].object].measure;
    if (measure && std::ranges::count(job.kinds, measure->kind) > 0 && !books_.is_claimed(index)) {
      found.push_back(index);
    }
  }
  std::ranges::stable_sort(found, {},
                           [&](std::size_t index) { return distance(from, scene_.colliders[index].center); });
  return found;
}

bool Commerce::is_ripe(Task& task, Millis now) {
  if (task.due > now) return false;
  if (task.kind != TaskKind::repair || !host_.has_a_resident_in(scene_.colliders[task.target])) return true;
  task.due = round_up(now, kDecisionMs, now);
  return false;
}

bool Commerce::complete(Party& party, Millis now) {
  const Task task = *party.task;
  changed();
  if (!books_.complete(party, now)) return false;
  if (task.kind == TaskKind::repair) host_.mend(task.target);
  return true;
}

void Commerce::settle(Millis now) {
  if (const unsigned open = open_markets(); open != std::exchange(open_, open)) is_restless_ = true;
  for (Agent& agent : agents_) {
    if (agent.party.task && is_ripe(*agent.party.task, now)) complete(agent.party, now);
  }
  for (auto next = tasks_.begin(); next != tasks_.end();) review(std::string((next++)->first), now);
  for (Agent& agent : agents_) {
    travel(agent, now);
    keep_shift(agent, now);
  }
}

void Commerce::step(Millis now) {
  settle(now);
  if (now % kDecisionMs != 0) return;
  is_restless_ = false;
  // Each round starts one further along, so that no NPC always has the first pick.
  const auto round = static_cast<std::size_t>(now / kDecisionMs);
  for (std::size_t i = 0; i < agents_.size(); ++i) decide(agents_[(round + i) % agents_.size()], now);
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
    const Shift& shift = economy_.shifts[*agent.policy->shift];
    const Millis opens = host_.next_time_of_day(time_of_day(economy_.markets[shift.market].hours->open));
    if (opens < kNever && opens - to_millis(shift.lead_s) > now) step = std::min(step, opens - to_millis(shift.lead_s));
    if (wants_to_change_duty(agent, now)) step = now;
  }
  Millis decision = kNever;
  if (const Satiety& satiety = agent.party.satiety;
      satiety.drain_per_s > 0 && satiety.at(now / kDecisionMs * kDecisionMs) > kHungry) {
    // Early by more than satiety's rounding, and never by more than it takes to look again.
    const double seconds = std::min((satiety.value - kHungry - 1e-6) / satiety.drain_per_s, 1e9);
    decision = satiety.since + static_cast<Millis>(seconds * 1000);
  }
  for (const std::size_t repair : agent.policy->repairs) {
    for (const auto& entry : wreckage_.damage()) {
      const Millis noticed = entry.second.at + to_millis(economy_.repairs[repair].dispatch_s);
      if (noticed > now / kDecisionMs * kDecisionMs) decision = std::min(decision, noticed);
    }
  }
  return std::min(round_up(step, kStepMs, now), round_up(decision, kDecisionMs, now));
}

Millis Commerce::next_step(Millis now) const {
  Millis next = is_restless_ ? round_up(now, kDecisionMs, now) : kNever;
  const auto by = [&](Millis time) { next = std::min(next, round_up(time, kStepMs, now)); };
  if (open_ != open_markets()) by(now);
  for (const Market& market : economy_.markets) {
    if (!market.hours) continue;
    by(host_.next_time_of_day(time_of_day(market.hours->open)));
    by(host_.next_time_of_day(time_of_day(market.hours->close)));
  }
  for (const auto& [user_id, task] : tasks_) {
    by(std::min({task.due, task.expires, task.absent_since ? *task.absent_since + kAbsenceMs : kNever}));
    if (task.kind == TaskKind::shared_meal && is_spoiled(task, now)) by(now);
  }
  for (const Agent& agent : agents_) next = std::min(next, next_step(agent, now));
  return next;
}

}  // namespace world_npc::dream
