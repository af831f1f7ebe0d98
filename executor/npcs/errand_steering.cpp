#include "executor/npcs/errand_steering.h"

#include <cmath>

#include <fmt/format.h>

namespace world_npc::executor {
namespace {

constexpr WorldTime kLookEveryMs = 1000;    // At most, however often the resident moves.
constexpr WorldTime kLeastMarginMs = 3000;  // Before the time to be somewhere, or else a minute of the calendar.
constexpr double kFollowingPx = 32;         // How far behind a follower aims,
constexpr double kCloseEnoughPx = 64;       // and how near it must be to stay where it is.
constexpr double kSmallestMovePx = 16;
constexpr double kCaughtUp = 0.6;  // Of the reach, so that a guide does not stop and start at its edge.

}  // namespace

Answer<> ErrandSteering::aim(NpcId npc, const SendOnErrand& order, Errand& errand) {
  if (!order.location_id.empty())
    return controller_.reachable(npc, order.location_id).map([&](LocationId place) { errand.location = place; });
  MapPoint target{{}, order.point};
  if (order.follow.empty()) {
    const auto map = look_up(context_.town().graph.map_ids(), order.map_id, "map");
    if (!map) return fail(map.error());
    target.map = *map;
    errand.point = target;
  } else if (const Resident* resident = residents_.find(order.follow)) {
    target = {resident->map, resident->at};
    errand.user_id = order.follow;
  } else {
    return refuse_the_unplaced();
  }
  const auto goal = motion_.nearest(npc, target.map, target.at);
  if (goal && (!motion_.body(npc).present || motion_.could_arrive_at(npc, *goal) != kNever)) return {};
  return refuse(refused::kUnreachable, fmt::format("{} can reach no point of {}", in_quotes(order.npc_id),
                                                   in_quotes(context_.town().graph.map(target.map).id)));
}

Answer<ErrandSent> ErrandSteering::send(NpcId npc, const SendOnErrand& order) {
  Errand errand{.kind = order.kind, .title = Label(order.title), .sent = context_.time(), .arrive_by = order.arrive_by};
  if (const auto aimed = controller_.may_steer(npc).and_then([&] { return aim(npc, order, errand); }); !aimed)
    return fail(aimed.error());
  if (!motion_.body(npc).present) return refuse(refused::kConflict, in_quotes(order.npc_id) + " is away");
  errand.id = context_.next_seq();
  if (order.minutes) errand.stay_ms = std::llround(*order.minutes * kMsPerMinute);
  errands_.end_later(npc);
  if (!order.arrive_by || next_look(npc, *goal_of(npc, errand), *order.arrive_by) <= context_.now())
    return ErrandSent{errand.id, controller_.start_errand(npc, errand)};
  if (const Errand* running = errands_.find(npc); running != nullptr && running->purpose == Errand::Purpose::game)
    controller_.end_errand(npc);
  errand.arrives = *order.arrive_by;
  errands_.set_later(npc, errand);
  return ErrandSent{errand.id, context_.expected(*order.arrive_by)};
}

Answer<> ErrandSteering::cancel(NpcId npc, std::optional<std::uint64_t> id) {
  const auto is_meant = [&](const Errand* errand) { return errand != nullptr && (!id || *id == errand->id); };
  const bool is_later = is_meant(errands_.find_later(npc));
  const bool is_running = is_meant(errands_.find(npc));
  if (!is_later && !is_running) return refuse(refused::kNotFound, "the NPC is on no such errand");
  if (is_later) errands_.end_later(npc);
  if (is_running) controller_.end_errand(npc);
  return {};
}

std::optional<Motion::Footing> ErrandSteering::goal_of(NpcId npc, const Errand& errand) {
  return errand.point ? motion_.nearest(npc, errand.point->map, errand.point->at)
                      : motion_.spot_at(npc, errand.location);
}

// Whatever the NPC does meanwhile, it loses no more than two seconds of its slack in each.
WorldTime ErrandSteering::next_look(NpcId npc, const Motion::Footing& goal, CalendarTime arrive_by) {
  const WorldTime due = context_.when(arrive_by);
  if (due == kNever) return kNever;
  const WorldTime margin = std::max(kLeastMarginMs, due - context_.when({arrive_by.ms - kMsPerMinute}));
  const WorldTime arrives = motion_.could_arrive_at(npc, goal);
  // A block may yet be lifted, and it then looks again.
  const WorldTime slack = due - margin - (arrives == kNever ? context_.now() : arrives);
  return context_.now() + (slack <= 0 ? 0 : std::max(kLookEveryMs, slack / 2));
}

WorldTime ErrandSteering::set_out_if_due(NpcId npc) {
  const Errand* later = errands_.find_later(npc);
  if (later == nullptr) return kNever;
  const auto goal = goal_of(npc, *later);
  if (const WorldTime look = goal ? next_look(npc, *goal, *later->arrive_by) : 0; look > context_.now()) return look;
  Errand errand = *later;
  errands_.end_later(npc);
  if (goal) controller_.start_errand(npc, std::move(errand));
  return kNever;
}

WorldTime ErrandSteering::follow(NpcId npc, const Resident* resident) {
  Errand::Escort& escort = errands_.escort(npc);
  const Motion::Body& body = motion_.body(npc);
  if (holds_.is_held(npc)) return context_.now() + kLookEveryMs;
  std::optional<Motion::Footing> goal;
  const Point here = body.action.position_at(context_.now());
  const bool is_together = resident != nullptr && resident->map == body.map;
  const double apart = is_together ? distance(here, resident->at) : HUGE_VAL;
  if (resident != nullptr) {
    const Point towards =
        is_together && apart > 0 ? (here - resident->at) * std::min(1.0, kFollowingPx / apart) : Point();
    goal = motion_.nearest(npc, resident->map, resident->at + towards);
  }
  escort.alone_since = goal ? kNever : std::min(escort.alone_since, context_.now());
  const bool stands = body.action.as<Perform>() != nullptr;
  const bool is_as_near =
      goal && is_together && (apart <= kCloseEnoughPx || distance(goal->at, here) < kSmallestMovePx);
  if (!goal || (stands && is_as_near)) return kNever;
  escort.goal = goal;
  controller_.redirect(npc);
  return kNever;
}

bool ErrandSteering::has_dropped_behind(NpcId npc, const Errand& errand, const Resident* resident) {
  if (resident == nullptr) return true;
  const Motion::Body& body = motion_.body(npc);
  const Point here = body.action.position_at(context_.now());
  const double reach = context_.town().interact_radius * (errand.waits_for_resident() ? kCaughtUp : 1);
  if (resident->map == body.map && distance(here, resident->at) <= reach) return false;
  // One who has run on ahead is not behind.
  const auto theirs = motion_.nearest(npc, resident->map, resident->at);
  const auto own = motion_.nearest(npc, body.map, here);
  const Motion::Footing goal = motion_.spot_at(npc, errand.location);
  return !theirs || !own || motion_.travel_ms(npc, *theirs, goal) >= motion_.travel_ms(npc, *own, goal);
}

WorldTime ErrandSteering::lead(NpcId npc, const Errand& errand, const Resident* resident) {
  if (errand.has_arrived) return kNever;
  const Action& action = motion_.body(npc).action;
  if (action.as<Transition>() != nullptr) return action.ends_at;
  const bool waits = has_dropped_behind(npc, errand, resident);
  if (waits != errand.waits_for_resident()) {
    errands_.escort(npc).alone_since = waits ? context_.now() : kNever;
    controller_.action_ended(npc);
  }
  return waits ? kNever : context_.now() + kLookEveryMs / 2;
}

void ErrandSteering::wake(NpcId npc) {
  if (!motion_.body(npc).present) return;
  WorldTime next = set_out_if_due(npc);
  const auto gives_up_at = [](const Errand& errand) {
    return errand.purpose == Errand::Purpose::game ? kNever : std::min(kNever, errand.escort.alone_since + kPatienceMs);
  };
  const Errand* errand = errands_.find(npc);
  if (errand != nullptr && (errand->is_over_at(context_.time()) || gives_up_at(*errand) <= context_.now())) {
    controller_.end_errand(npc);
  } else if (errand != nullptr && (errand->follows() || errand->purpose == Errand::Purpose::lead)) {
    const Resident* resident = residents_.find(errand->user_id);
    Errand::Escort& escort = errands_.escort(npc);
    escort.looked_at = context_.now();
    escort.resident = resident != nullptr ? std::optional(MapPoint{resident->map, resident->at}) : std::nullopt;
    next = std::min(next, errand->follows() ? follow(npc, resident) : lead(npc, *errand, resident));
  }
  if (const Errand* running = errands_.find(npc))
    next = std::min({next, gives_up_at(*running), running->until ? context_.when(*running->until) : kNever});
  context_.timers.set(Alarm::errand, npc, next);
}

void ErrandSteering::resident_moved(const std::string& user_id) {
  for (const NpcId npc : errands_.for_resident(user_id)) {
    const Errand& errand = *errands_.find(npc);
    const Resident* resident = residents_.find(user_id);
    const std::optional<MapPoint>& seen = errand.escort.resident;
    const bool is_as_seen =
        resident != nullptr && seen && seen->map == resident->map && distance(seen->at, resident->at) < kSmallestMovePx;
    if (errand.purpose != Errand::Purpose::promise && !is_as_seen)
      context_.timers.set_sooner(Alarm::errand, npc, std::max(context_.now(), errand.escort.looked_at + kLookEveryMs));
  }
}

}  // namespace world_npc::executor
