#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include <gtest/gtest.h>

#include "base/random.h"
#include "director/director.h"
#include "director/waves.h"

// Seeded games that answer late, twice, with a refusal or never. Each keeps its own books to check against.
namespace world_npc::director {
namespace {

double between(Random& random, double low, double high) { return low + random.unit() * (high - low); }
Vec3 anywhere(Random& random) { return {between(random, 0, 200), between(random, -3, 3), between(random, -30, 30)}; }
double distance(Vec3 a, Vec3 b) { return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z); }

Setup any_setup(Random& random) {
  Setup setup{{.absolute_cap = random.between(0, 30),
               .spawn_burst = random.between(0, 6),
               .relax_seconds = 3,
               .relax_distance = 5,
               .spawn_ahead = between(random, 0, 40),
               .spawn_min_distance = between(random, 0, 30),
               .spawn_max_distance = between(random, 31, 90),
               .behind_fraction = random.unit(),
               .spawn_interval = random.between(0, 2) * 0.5,
               .thin_spawn_points = random.chance(0.3)},
              {"a", "b"}};
  for (int count = random.between(1, 25); count > 0; --count) setup.spawn_points.push_back(anywhere(random));
  // Straight along x, so that flow is x.
  if (random.chance(0.6)) setup.route = {{0}, {80}, {200}};
  return setup;
}

class Game {
 public:
  explicit Game(std::uint64_t seed) : random_{seed}, director_(any_setup(random_)) {}

  void play_a_tick() {
    Report report{.dt = random_.between(0, 8) * 0.25};
    now_ += report.dt;
    move_players(report);
    answer_orders(report);
    for (std::size_t point = 0; point < setup().spawn_points.size(); ++point) {
      if (random_.chance(0.2)) report.seen.push_back(point);
    }
    std::erase_if(waiting_, [&](const auto& order) { return now_ - order.second >= 10; });

    const Outcome outcome = director_.tick(report);
    const std::int64_t placed_before = placed_;
    for (const Spawn& spawn : outcome.spawns) take_order(spawn, report, placed_before);
    if (!outcome.spawns.empty()) check_count(std::ssize(outcome.spawns));
    for (const std::size_t index : outcome.reclaim) check_reclaimed(report.enemies.at(index));
    EXPECT_EQ(director_.alive(), std::ssize(enemies_) + std::ssize(waiting_));
  }

  std::map<std::string, int> tally;

 private:
  [[nodiscard]] const Setup& setup() const { return director_.setup(); }

  [[nodiscard]] double leader() const {
    double x = 0;
    for (const auto& [id, position] : players_) x = std::max(x, position.x);
    return x;
  }

  void move_players(Report& report) {
    for (const std::string id : {"p", "q", "r"}) {
      if (random_.chance(0.05)) {
        report.forget.push_back(id);
        players_.erase(id);
      } else if (random_.chance(0.5)) {
        report.players.push_back({id, players_[id] = anywhere(random_), random_.chance(0.1) ? random_.unit() : 1});
      }
    }
  }

  void answer_orders(Report& report) {
    std::erase_if(enemies_, [&](const Enemy& /*enemy*/) { return random_.chance(0.15); });
    if (random_.chance(0.1)) enemies_.push_back({++keys_, anywhere(random_)});
    for (const OrderId order : std::exchange(unanswered_, {})) {
      if (random_.chance(0.8)) {
        unanswered_.push_back(order);
        continue;
      }
      const bool was_waiting = waiting_.erase(order) > 0;
      tally["late"] += was_waiting ? 0 : 1;
      answered_.push_back(order);
      if (random_.chance(0.7)) {
        enemies_.push_back({++keys_, anywhere(random_), random_.chance(0.3), order});
      } else {
        report.refused.push_back(order);
        placed_ -= was_waiting ? 1 : 0;
      }
    }
    if (!answered_.empty() && random_.chance(0.5)) report.refused.push_back(random_.pick(answered_));
    report.enemies = enemies_;
  }

  void take_order(const Spawn& spawn, const Report& report, std::int64_t placed_before) {
    const Rules& rules = setup().rules;
    EXPECT_GT(spawn.order, std::exchange(last_order_, spawn.order));
    const auto listed = std::ranges::find(setup().spawn_points, spawn.position);
    ASSERT_NE(listed, setup().spawn_points.end());
    EXPECT_EQ(std::ranges::count(report.seen, static_cast<std::size_t>(listed - setup().spawn_points.begin())), 0);
    double nearest = 1e9;
    for (const auto& [id, position] : players_) nearest = std::min(nearest, distance(position, spawn.position));
    EXPECT_TRUE(nearest >= rules.spawn_min_distance && nearest <= rules.spawn_max_distance) << nearest;
    if (!setup().route.empty() && spawn.position.x < leader()) {
      EXPECT_LT(tally["behind"]++, std::max<double>(placed_before, 1) * rules.behind_fraction);
    }
    ++placed_;
    ++tally["orders"];
    waiting_[spawn.order] = now_;
    unanswered_.push_back(spawn.order);
  }

  void check_count(std::int64_t ordered) {
    const Rules& rules = setup().rules;
    const std::int64_t alive = std::ssize(enemies_) + std::ssize(waiting_);
    EXPECT_LE(alive, director_.target());
    EXPECT_TRUE(rules.absolute_cap == 0 || alive <= rules.absolute_cap) << alive;
    EXPECT_TRUE(rules.spawn_burst == 0 || ordered <= rules.spawn_burst) << ordered;
    tally["at the cap"] += alive == rules.absolute_cap ? 1 : 0;
  }

  void check_reclaimed(const Enemy& enemy) {
    EXPECT_TRUE(enemy.order != 0 && !enemy.targeting && !setup().route.empty());
    EXPECT_LT(enemy.position.x, leader() - setup().rules.spawn_max_distance);
    ++tally["reclaimed"];
  }

  Random random_;
  Director director_;
  double now_ = 0;
  std::map<std::string, Vec3> players_;
  std::vector<Enemy> enemies_;
  std::map<OrderId, double> waiting_;  // Unanswered, and under ten seconds old.
  std::vector<OrderId> unanswered_;
  std::vector<OrderId> answered_;
  OrderId last_order_ = 0;
  std::int64_t placed_ = 0;
  std::uint64_t keys_ = 0;
};

TEST(AnyDirector, NeverOrdersPastItsCapOrAtAnIllegalPoint) {
  std::map<std::string, int> tally;
  for (std::uint64_t seed = 1; seed <= 150 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Game game(seed);
    for (int tick = 0; tick < 150; ++tick) game.play_a_tick();
    for (const auto& [what, count] : game.tally) tally[what] += count;
  }
  for (const char* what : {"orders", "late", "behind", "at the cap", "reclaimed"}) EXPECT_GT(tally[what], 100) << what;
}

// Gives how many waves ended.
int play_rounds(Random random) {
  WaveSchedule waves({.count = 4,
                      .first_quiet_seconds = random.between(0, 1) * 2.0,
                      .quiet_seconds = random.between(0, 1) * 2.0,
                      .wave_base = between(random, 0.1, 12),
                      .release_base = between(random, 0.2, 8),
                      .overtime_seconds = 10});
  waves.begin(random.between(0, 4));
  std::int64_t out = 0;  // What this wave has handed out, less what came back.
  std::vector<std::int64_t> failures;
  int ended = 0;
  for (int tick = 0; tick < 300; ++tick) {
    if (!failures.empty() && random.chance(0.1)) {
      const std::int64_t count = random.pick(failures);  // Perhaps of an earlier wave, or given back before.
      waves.give_back(count);
      out -= std::min(out, count);
    }
    const bool was_horde = waves.state().stage == Stage::horde;
    const bool changed = waves.tick(between(random, 0, 3), random.between(0, 5), random.between(0, 4));
    if (changed && was_horde) {
      EXPECT_EQ(std::exchange(out, 0), waves.state().budget);
      ++ended;
    }
    const int most = random.between(0, 9);
    const std::int64_t taken = waves.take(most);
    out += taken;
    EXPECT_TRUE(taken >= 0 && taken <= (waves.state().stage == Stage::horde ? most : 0)) << taken;
    EXPECT_LE(out, waves.state().budget);
    if (random.chance(0.3)) failures.push_back(taken);
  }
  return ended;
}

TEST(AnyWave, HandsOutItsBudgetAndNoMore) {
  int ended = 0;
  for (std::uint64_t seed = 1; seed <= 300 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    ended += play_rounds({seed});
  }
  EXPECT_GT(ended, 600);
}

}  // namespace
}  // namespace world_npc::director
