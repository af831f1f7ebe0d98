#include "dream/commerce/trips.h"

#include <algorithm>

namespace world_npc::dream {
namespace {

// An NPC looks for a way to this many of the nearest broken things, and leaves the rest to residents.
constexpr std::size_t kMaxTargetsTried = 8;

}  // namespace

const Grounds& Trips::grounds_of_trip(const Agent& agent) const {
  const Purpose purpose = agent.trip->purpose;
  const std::size_t job = agent.trip->job;
  if (purpose == Purpose::work) return agent.policy->grounds;
  if (purpose <= Purpose::eat) return economy_.meals[job].grounds;
  if (purpose <= Purpose::deliver) return economy_.deliveries[job].grounds;
  return purpose <= Purpose::mend ? economy_.repairs[job].grounds : economy_.socials[job].grounds;
}

std::optional<Path> Trips::way_to_market(const Agent& agent, const Grounds& grounds, Point from, std::size_t market) {
  auto path =
      state_.ways.to_counter({grounds, agent.placement, from}, state_.counter(market), economy_.markets[market].radius);
  state_.is_restless |= !path && state_.scene.placements[agent.placement].route;  // There may be a way from farther on.
  return path;
}

// An NPC keeps to its job's own grounds, where a resident may go anywhere.
std::vector<std::size_t> Trips::noticed_targets(std::size_t repair, Point from, Millis now) {
  const Repair& job = economy_.repairs[repair];
  std::vector<std::size_t> found = state_.targets(repair, from);
  std::erase_if(found, [&](std::size_t index) {
    const Collider& broken = state_.scene.colliders[index];
    return state_.wreckage.damage().at(index).at > now - to_millis(job.dispatch_s) ||
           !state_.ways.ground(job.grounds).serves(broken.center, broken.radius);
  });
  return found;
}

std::optional<std::pair<std::size_t, Path>> Trips::way_to_damage(const Agent& agent, std::size_t repair, Point from,
                                                                 Millis now) {
  const Repair& job = economy_.repairs[repair];
  std::vector<std::size_t> broken = noticed_targets(repair, from, now);
  broken.resize(std::min(broken.size(), kMaxTargetsTried));
  for (const std::size_t target : broken) {
    if (auto path = state_.ways.to_mend({job.grounds, agent.placement, from}, state_.scene.colliders[target]))
      return std::pair(target, std::move(*path));
  }
  return std::nullopt;
}

// No one is left stranded: where the ground gives no way home, it leaves the ground, and only then its solids.
Path Trips::way_home(const Agent& agent, const Grounds& grounds, Point from, Point home) {
  auto path = state_.ways.to_point({grounds, agent.placement, from}, home);
  if (!path) path = state_.ways.to_point({Grounds{}, agent.placement, from}, home);
  return path.value_or(Path{from, home});
}

void Trips::set_out(Agent& agent, Purpose purpose, std::size_t job, Path path, Millis now) {
  const Point home = agent.trip ? agent.trip->home : path.front();
  agent.trip = {.purpose = purpose, .job = job, .home = home, .path = std::move(path)};
  start_walking(agent, now);
}

void Trips::start_walking(Agent& agent, Millis now) {
  Trip& trip = *agent.trip;
  trip.sets_out = trip.arrives = now;
  if (trip.path.size() > 1)
    trip.arrives = agent.is_held ? kNever : now + std::max<Millis>(1, to_millis(path_length(trip.path) / Trip::kSpeed));
  state_.changed();
}

void Trips::hold(std::size_t placement, bool is_held, Millis now) {
  const auto agent = std::ranges::find(state_.agents, placement, &Agent::placement);
  if (agent == state_.agents.end() || std::exchange(agent->is_held, is_held) == is_held) return;
  state_.is_restless = true;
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

void Trips::go_home(Agent& agent, Millis now) {
  if (agent.party.task) state_.books.cancel(agent.party);
  const Trip& trip = *agent.trip;
  set_out(agent, Purpose::go_home, 0, way_home(agent, grounds_of_trip(agent), trip.position(now), trip.home), now);
}

}  // namespace world_npc::dream
