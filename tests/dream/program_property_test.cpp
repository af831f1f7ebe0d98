#include <gtest/gtest.h>

#include "base/random.h"
#include "dream/program.h"
#include "tests/dream/plain_loop.h"

namespace world_npc::dream {
namespace {

constexpr Tick kTicks = 60 * kTicksPerSecond;

double between(Random& random, double low, double high) { return low + random.unit() * (high - low); }
Point any_point(Random& random) { return {between(random, 0, 200), between(random, 0, 200)}; }

Route any_route(Random& random) {
  Route route{.loops = random.chance(0.5),
              .speed = between(random, 0.5, random.chance(0.5) ? 40 : 160),
              .wait_s = random.chance(0.5) ? between(random, 0, 2) : 0,
              .altitude = random.chance(0.1) ? 60.0 : 0.0};
  const auto count = static_cast<std::size_t>(random.between(route.loops ? 3 : 2, 5));
  while (route.points.size() < count) {
    const Point at = any_point(random);
    const bool is_apart =
        std::ranges::all_of(route.points, [at](const RoutePoint& other) { return distance(other.at, at) >= 8; });
    if (is_apart) route.points.push_back({at, random.chance(0.3) ? between(random, 0.1, 2) : 0});
  }
  return route;
}

Behavior any_behavior(Random& random, bool has_route) {
  Behavior behavior{.states = std::vector<State>(random.between(1, 5))};
  char id = 'a';
  for (State& state : behavior.states) {
    state.id = id++;
    if (has_route && random.chance(0.5)) state.action = StateAction::patrol;
    state.faces_resident = state.action != StateAction::patrol && random.chance(0.5);
    for (int edges = random.between(1, 4); edges > 0; --edges) {
      Edge edge{.trigger = static_cast<Trigger>(random.below(4)),
                .to = random.below(behavior.states.size()),
                .seconds = random.between(1, 40) / 10.0,
                .radius = between(random, 10, 120)};
      if (edge.trigger == Trigger::interact && random.chance(0.5)) edge.familiar = random.chance(0.5);
      state.edges.push_back(edge);
    }
  }
  return behavior;
}

Scene any_scene(Random& random) {
  Scene scene;
  Placement placement{.at = any_point(random), .heading = between(random, -3, 3)};
  if (random.chance(0.8)) {
    scene.routes.push_back(any_route(random));
    placement.route = 0;
    placement.offset = random.chance(0.4) ? between(random, 0, 150) : 0;
    placement.phase_s = random.chance(0.4) ? between(random, 0, 3600) : 0;
  }
  if (!placement.route || random.chance(0.85)) {
    scene.behaviors.push_back(any_behavior(random, placement.route.has_value()));
    placement.behavior = 0;
  }
  scene.placements.push_back(placement);
  return scene;
}

struct Tally {
  std::int64_t transitions = 0;
  int unlisted = 0;
  int answers = 0;
  int swallowed = 0;
  int joins = 0;
};

// One NPC, run both ways. The sleeper is touched only at its wakes, at the end of a leg, and when a resident acts.
class Race {
 public:
  Race(std::uint64_t seed, Tally& tally) : random_{seed}, scene_(any_scene(random_)), tally_(tally) {}

  void run() {
    const int longest_pause = random_.pick(std::array{12, 240, 3000});
    leg_ = program_.leg(state_, around());
    while (state_.tick < kTicks && !testing::Test::HasFailure()) {
      const Tick next_command = state_.tick + random_.between(1, longest_pause);
      while (state_.tick < next_command && !testing::Test::HasFailure()) sleep(next_command);
      random_.chance(0.3) && !residents_.empty() ? press() : move_residents();
      update_leg();
    }
  }

 private:
  Surroundings around() const { return {residents_}; }

  void sleep(Tick next_command) {
    const Tick wake = program_.next_wake(state_, around()).value_or(next_command + 1);
    ASSERT_GT(wake, state_.tick);
    // Sometimes it oversleeps, as when the service is busy; it must still catch up exactly.
    const bool oversleeps = random_.chance(0.1);
    const Tick until = oversleeps ? next_command : std::min({wake, next_command, leg_.until.value_or(wake)});
    const Tick from = state_.tick;
    std::vector<Transition> expected;
    for (Tick tick = from + 1; tick <= until; ++tick) {
      const State* before = plain_.state();
      if (const Edge* edge = plain_.tick(residents_)) expected.push_back({tick, before, edge, plain_.state()});
      if (!oversleeps && tick < wake) expect_on_leg(tick);
    }
    // Before the wake there is either silence or a flutter, which fires on every tick.
    const auto early = std::ranges::count_if(expected, [wake](const Transition& t) { return t.tick < wake; });
    EXPECT_TRUE(early == 0 || early == std::min(until, wake - 1) - from) << "slept through a transition";

    const Advance advance = program_.advance(state_, until, around());
    EXPECT_EQ(advance.fired, std::ssize(expected));
    tally_.transitions += advance.fired;
    tally_.unlisted += expected.size() > Advance::kMaxListed ? 1 : 0;
    expected.resize(std::min(expected.size(), Advance::kMaxListed));
    EXPECT_TRUE(advance.transitions == expected) << "between ticks " << from << " and " << until;
    expect_same_pose();
    if (until == leg_.until && until < wake && !oversleeps) {
      const Leg next = program_.leg(state_, around());
      EXPECT_EQ(next.from, *leg_.until);
      EXPECT_TRUE(next.path.front() == leg_.path.back()) << "legs part at tick " << until;
      ++tally_.joins;
    }
    update_leg();
  }

  void update_leg() {
    leg_ = program_.leg(state_, around());
    ASSERT_GT(leg_.until.value_or(state_.tick + 1), state_.tick);
  }

  // A client draws a leg at constant speed, which may be a tick's travel out at each end, or a flutter's round.
  void expect_on_leg(Tick tick) const {
    if (!leg_.is_walk()) {
      EXPECT_LT(distance(leg_.path[0], plain_.pose().at), 1e-3) << "at tick " << tick;
      return;
    }
    const Route& route = scene_.routes[0];
    const bool may_jump = !route.loops && scene_.placements[0].offset > 0 && *leg_.until - leg_.from <= 5;
    if (may_jump && tick < *leg_.until) return;
    const double share = static_cast<double>(tick - leg_.from) / static_cast<double>(*leg_.until - leg_.from);
    ASSERT_LT(distance(along_path(leg_.path, share).point, plain_.pose().at), 2 * route.speed / 120)
        << "at tick " << tick;
  }

  void expect_same_pose() const {
    const Pose pose = program_.pose(state_, around());
    EXPECT_LT(distance(pose.at, plain_.pose().at), 1e-3);
    EXPECT_NEAR(std::remainder(pose.heading - plain_.pose().heading, 2 * std::numbers::pi), 0, 1e-3);
    EXPECT_TRUE(plain_.state() == nullptr || plain_.state()->id == state_.state);
  }

  void move_residents() {
    if (random_.chance(0.2)) residents_.resize(random_.below(4), any_point(random_));
    for (Point& resident : residents_)
      resident = resident + Point{between(random_, -20, 20), between(random_, -20, 20)};
  }

  void press() {
    const Presser presser{random_.pick(residents_), random_.chance(0.5)};
    const Press press = program_.press(state_, presser, around());
    if (press.outcome == Press::Outcome::ignored) {
      const Edge* edge = PlainLoop(plain_).tick(residents_, &presser);
      EXPECT_TRUE(edge == nullptr || edge->trigger != Trigger::interact);
      return;
    }
    const Edge* edge = plain_.tick(residents_, &presser);
    ASSERT_EQ(press.transition->edge, edge);
    EXPECT_EQ(press.outcome == Press::Outcome::answered, edge->trigger == Trigger::interact);
    ++(edge->trigger == Trigger::interact ? tally_.answers : tally_.swallowed);
    expect_same_pose();
  }

  Random random_;
  const Scene scene_;
  Tally& tally_;
  Program program_{scene_, scene_.placements[0]};
  PlainLoop plain_{scene_, scene_.placements[0]};
  ProgramState state_ = program_.start();
  std::vector<Point> residents_;
  Leg leg_;
};

TEST(ProgramProperty, SleepingGivesWhatAPlainLoopGivesOnTheSameTicks) {
  Tally tally;
  for (std::uint64_t seed = 1; seed <= 400 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Race(seed, tally).run();
  }
  // The random programs must reach every path that is being compared.
  EXPECT_GT(tally.transitions, 10000);
  EXPECT_GT(tally.unlisted, 100);
  EXPECT_GT(tally.answers, 100);
  EXPECT_GT(tally.swallowed, 100);
  EXPECT_GT(tally.joins, 1000);
}

}  // namespace
}  // namespace world_npc::dream
