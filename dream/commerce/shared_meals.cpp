#include "dream/commerce/shared_meals.h"

#include <algorithm>

namespace world_npc::dream {
namespace {

constexpr double kInvitingReach = 80;
// The service has no poses: a resident this near a seat, or where one stands to take it, is in it.
constexpr double kSeatReach = 16;
constexpr Millis kLongestMealMs = 120'000;

double distance_to(const Scene& scene, SeatRef seat, Point point) {
  return std::min(distance(point, position_of(scene, seat)), distance(point, approach_of(scene, seat)));
}

}  // namespace

bool SharedMeals::is_seated(std::optional<Point> at, SeatRef seat) const {
  return at && distance_to(state_.scene, seat, *at) <= kSeatReach;
}

bool SharedMeals::is_broken(SeatRef seat) const {
  return std::ranges::any_of(state_.wreckage.damage(), [&](const auto& entry) {
    return state_.scene.colliders[entry.first].placement == seat.placement;
  });
}

std::vector<SeatRef> SharedMeals::intact_seats(const std::vector<std::string>& placement_ids, Point near) const {
  std::vector<SeatRef> seats;
  for (const std::string& id : placement_ids) {
    const auto placement = index_of(state_.scene.placements, id);
    if (!placement || state_.scene.placements[*placement].route || is_broken({*placement})) continue;
    for (std::size_t seat = 0; seat < state_.scene.objects[state_.scene.placements[*placement].object].seats.size();
         ++seat)
      seats.push_back({*placement, seat});
  }
  std::ranges::stable_sort(seats, {}, [&](SeatRef seat) { return distance_to(state_.scene, seat, near); });
  return seats;
}

std::vector<SeatRef> SharedMeals::free_seats(const std::vector<std::string>& placement_ids, Point near) const {
  std::vector<SeatRef> seats = intact_seats(placement_ids, near);
  for (const auto& [user_id, task] : state_.resident_tasks) {
    if (task.kind != TaskKind::shared_meal) continue;
    std::erase(seats, task.host_seat);
    std::erase(seats, task.guest_seat);
  }
  for (const Agent& diner : state_.agents) {
    if (!diner.trip || diner.trip->purpose != Purpose::eat) continue;
    std::erase_if(
        seats, [&](SeatRef seat) { return distance(approach_of(state_.scene, seat), diner.trip->path.back()) < 1e-3; });
  }
  return seats;
}

Objection SharedMeals::may_come(const Agent& guest, const std::string& user_id, Millis now) const {
  const Point host_at = *state_.host.resident_at(user_id);
  if (distance(host_at, state_.position(guest, now)) > kInvitingReach + 1e-6) return Reason::guest_far;
  if (state_.is_on_duty(guest, now)) return Reason::duty;
  if (guest.trip || guest.party.task || (guest.policy->shift && !guest.is_off_duty)) return Reason::guest_busy;
  if (!state_.host.knows(guest.placement, user_id)) return Reason::stranger;
  if (guest.party.satiety.at(now) > economy_.socials[*guest.policy->social].max_fullness) return Reason::guest_full;
  if (now < guest.may_share_from) return Reason::cooldown;
  return {};
}

Objection SharedMeals::invite(const std::string& user_id, Party& party, const Order& order, Millis now) {
  if (party.task) return Reason::has_task;
  const std::optional<Point> at = state_.host.resident_at(user_id);
  if (!at) return Reason::not_seated;
  // The nearest who would come, or else the nearest.
  const auto rank = [&](const Agent& agent) {
    return std::pair(may_come(agent, user_id, now).has_value(), distance(*at, state_.position(agent, now)));
  };
  Agent* guest = nullptr;
  for (Agent& agent : state_.agents) {
    const Account& policy = *agent.policy;
    if (!policy.social || (!order.task.empty() && order.task != economy_.socials[*policy.social].id) ||
        (!order.npc_id.empty() && order.npc_id != policy.actor))
      continue;
    if (guest == nullptr || rank(agent) < rank(*guest)) guest = &agent;
  }
  if (guest == nullptr) return Reason::guest_far;

  const std::size_t job = *guest->policy->social;
  const Social& social = economy_.socials[job];
  const std::vector<SeatRef> intact = intact_seats(social.seats, *at);
  if (intact.empty() || !is_seated(at, intact[0])) return Reason::not_seated;
  if (const Objection objection = may_come(*guest, user_id, now)) return objection;
  const std::vector<SeatRef> seats = free_seats(social.seats, *at);
  if (seats.size() < 2 || !is_seated(at, seats[0])) return Reason::seat_taken;
  if (const Objection objection = books_.may_begin(party, TaskKind::shared_meal, job, now)) return objection;
  auto path = state_.ways.to_seat({social.grounds, guest->placement, state_.position(*guest, now)}, seats[1]);
  if (!path) return Reason::unreachable;

  books_.begin(party, {.kind = TaskKind::shared_meal,
                       .job = job,
                       .expires = now + kLongestMealMs,
                       .target = static_cast<std::size_t>(guest - state_.agents.data()),
                       .host_seat = seats[0],
                       .guest_seat = seats[1]});
  trips_.set_out(*guest, Purpose::share, job, std::move(*path), now);
  return {};
}

bool SharedMeals::is_spoiled(const Task& meal, Millis now) const {
  return (now >= meal.expires && meal.due > meal.expires) || is_broken(meal.host_seat) || is_broken(meal.guest_seat) ||
         state_.is_on_duty(state_.agents[meal.target], now);
}

void SharedMeals::dismiss_guest(const Task& meal, Party& host, bool has_eaten, Millis now) {
  Agent& guest = state_.agents[meal.target];
  if (has_eaten) {
    const Social& social = economy_.socials[meal.job];
    guest.party.satiety.add(economy_.goods[social.good].food, now);
    guest.may_share_from = now + to_millis(social.cooldown_s);
    ++guest.party.deeds.tasks[social.id];
    ++host.deeds.shared_meals[guest.policy->actor];
  }
  trips_.go_home(guest, now);
}

}  // namespace world_npc::dream
