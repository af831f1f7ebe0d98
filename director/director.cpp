#include "director/director.h"

#include <algorithm>
#include <cassert>
#include <cmath>

#include "director/placement.h"

namespace world_npc::director {
namespace {

// A timer that fires starts again from now, so a long tick is not made up for.
bool fires(std::optional<double>& last, double now, double interval) {
  if (last && now - *last < interval) return false;
  last = now;
  return true;
}

}  // namespace

Director::Director(Setup setup, State state)
    : setup_(std::move(setup)),
      route_(setup_.route),
      points_(survey_points(setup_.spawn_points, route_, setup_.rules.thin_spawn_points)),
      state_(std::move(state)) {}

Outcome Director::tick(const Report& report) {
  assert(std::isfinite(report.dt) && report.dt >= 0);
  const Rules& rules = setup_.rules;
  Outcome outcome;
  take_report(report);
  if (!rules.enabled) return outcome;

  state_.now += report.dt;
  state_.phase_seconds += report.dt;
  state_.expired_orders += state_.orders.expire(state_.now);
  for (Player& player : state_.players) feel(player, report);
  if (const Phase next = next_phase(); next != state_.phase) {
    outcome.left_phase = state_.phase;
    enter(next);
  }
  if (fires(state_.last_spawn_pass, state_.now, rules.spawn_interval)) outcome.spawns = spawn_pass(report);
  if (fires(state_.last_reclaim_pass, state_.now, rules.reclaim_interval)) outcome.reclaim = reclaim_pass(report);
  return outcome;
}

void Director::take_report(const Report& report) {
  auto& players = state_.players;
  std::erase_if(players, [&](const Player& player) { return std::ranges::count(report.forget, player.id) > 0; });
  for (const PlayerReport& news : report.players) {
    const auto known = std::ranges::find(players, news.id, &Player::id);
    Player& player = known != players.end() ? *known : players.emplace_back(Player{news.id});
    player.reported = {news.position, std::clamp(news.health.value_or(player.reported.health), 0.0, 1.0)};
  }
  state_.enemies = std::ssize(report.enemies);
  state_.orders.confirm(report.enemies);
  // A refused order placed nothing, so its kind comes round again. Its share from behind stays spent.
  const std::int64_t refused = state_.orders.refuse(report.refused);
  state_.refused_orders += refused;
  state_.spawned -= refused;
}

void Director::feel(Player& player, const Report& report) const {
  const Rules& rules = setup_.rules;
  const Player::Reading now = player.reported;
  // A joiner has neither lost the health that they lack nor walked to where they stand.
  const Player::Reading before = player.at_last_tick.value_or(now);
  const double radius = rules.stress_threat_radius;
  const auto threatens = [&](const Enemy& enemy) {
    return radius > 0 && squared_distance(enemy.position, now.position) <= radius * radius;
  };
  const auto threats = static_cast<double>(std::ranges::count_if(report.enemies, threatens));
  const double lost = std::max(before.health - now.health, 0.0);
  player.stress = std::clamp(player.stress + lost * rules.stress_per_damage +
                                 (threats * rules.stress_per_threat - rules.stress_decay) * report.dt,
                             0.0, 1.0);
  const Vec3 step = now.position - before.position;
  player.travel += std::sqrt(step.x * step.x + step.z * step.z);
  player.at_last_tick = now;
}

Phase Director::next_phase() const {
  const Rules& rules = setup_.rules;
  const double elapsed = state_.phase_seconds;
  switch (state_.phase) {
    case Phase::build_up: return stress() >= rules.peak_stress ? Phase::sustain : Phase::build_up;
    case Phase::sustain: return elapsed >= rules.sustain_seconds ? Phase::fade : Phase::sustain;
    case Phase::fade: return elapsed >= rules.fade_seconds ? Phase::relax : Phase::fade;
    case Phase::relax: break;
  }
  if (elapsed >= rules.relax_seconds && travel() >= rules.relax_distance) return Phase::build_up;
  return rules.relax_break_stress > 0 && stress() >= rules.relax_break_stress ? Phase::sustain : Phase::relax;
}

void Director::enter(Phase phase) {
  state_.phase = phase;
  state_.phase_seconds = 0;
  if (phase != Phase::relax) return;
  for (Player& player : state_.players) player.travel = 0;
}

double Director::stress() const {
  if (state_.players.empty()) return 0;
  if (setup_.rules.stress_from_worst_player)
    return std::ranges::max_element(state_.players, {}, &Player::stress)->stress;
  double sum = 0;
  for (const Player& player : state_.players) sum += player.stress;
  return sum / static_cast<double>(state_.players.size());
}

double Director::travel() const {
  return state_.players.empty() ? 0 : std::ranges::min_element(state_.players, {}, &Player::travel)->travel;
}

double Director::per_player() const {
  const Rules& rules = setup_.rules;
  switch (state_.phase) {
    case Phase::build_up: return rules.build_up_per_player;
    case Phase::sustain: return rules.peak_per_player;
    case Phase::relax: return rules.relax_per_player;
    case Phase::fade: break;
  }
  const double faded = rules.fade_seconds > 0 ? std::min(state_.phase_seconds / rules.fade_seconds, 1.0) : 1;
  return rules.peak_per_player + (rules.relax_per_player - rules.peak_per_player) * faded;
}

std::int64_t Director::target() const {
  const auto players = static_cast<double>(std::max<std::size_t>(state_.players.size(), 1));
  const std::int64_t wanted = std::llround(per_player() * players);
  return setup_.rules.absolute_cap > 0 ? std::min(wanted, setup_.rules.absolute_cap) : wanted;
}

std::int64_t Director::alive() const { return state_.enemies + std::ssize(state_.orders.pending); }

std::optional<double> Director::party_flow() const {
  if (!route_.exists() || state_.players.empty()) return std::nullopt;
  double flow = 0;
  for (const Player& player : state_.players) flow = std::max(flow, route_.flow(player.reported.position));
  return flow;
}

std::vector<Spawn> Director::spawn_pass(const Report& report) {
  const Rules& rules = setup_.rules;
  std::int64_t attempts = std::min<std::int64_t>(target(), kMaxEnemies) - alive();
  if (rules.spawn_burst > 0) attempts = std::min(attempts, rules.spawn_burst);
  if (attempts <= 0 || state_.players.empty() || setup_.population.empty()) return {};

  std::vector<Vec3> positions(state_.players.size());
  std::ranges::transform(state_.players, positions.begin(), [](const Player& one) { return one.reported.position; });
  const BestPoints best = find_best_points(points_, {positions, party_flow(), report.seen}, rules);
  const double allowed_behind = static_cast<double>(std::max<std::int64_t>(state_.spawned, 1)) * rules.behind_fraction;
  std::vector<Spawn> spawns;
  for (std::int64_t attempt = 0; attempt < attempts; ++attempt) {
    const bool may_be_behind = static_cast<double>(state_.spawned_behind) < allowed_behind;
    const SpawnPoint* point = may_be_behind ? best.anywhere : best.not_behind;
    if (point == nullptr) {
      ++state_.refused_placements;
      break;
    }
    if (point != best.not_behind) ++state_.spawned_behind;
    const std::size_t kind = static_cast<std::size_t>(state_.spawned + attempt) % setup_.population.size();
    spawns.push_back({state_.orders.issue(state_.now), kind, point->position});
  }
  state_.spawned += std::ssize(spawns);
  return spawns;
}

std::vector<std::size_t> Director::reclaim_pass(const Report& report) const {
  const auto flow = party_flow();
  if (!flow) return {};
  // By flow and not by distance, or those who wait far ahead would go too.
  const double left_behind = *flow - setup_.rules.spawn_max_distance;
  std::vector<std::size_t> reclaim;
  for (std::size_t index = 0; index < report.enemies.size(); ++index) {
    const Enemy& enemy = report.enemies[index];
    if (!enemy.targeting && state_.orders.owns(enemy) && route_.flow(enemy.position) < left_behind) {
      reclaim.push_back(index);
    }
  }
  return reclaim;
}

}  // namespace world_npc::director
