#include "director/director.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "base/json.h"
#include "director/rule_table.h"
#include "tests/support/scratch_folder.h"

namespace world_npc::director {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::IsEmpty;

constexpr double kTolerance = 1e-6;
auto near(double value) { return DoubleNear(value, kTolerance); }

std::vector<Vec3> at(std::initializer_list<double> xs) {
  std::vector<Vec3> points;
  for (const double x : xs) points.push_back({x});
  return points;
}

std::vector<Enemy> enemies_at(std::initializer_list<double> xs) {
  std::vector<Enemy> enemies;
  for (const double x : xs) enemies.push_back({1000 + enemies.size(), {x}});
  return enemies;
}

std::vector<PlayerReport> party(int count, double health = 1) {
  std::vector<PlayerReport> players(count);
  for (int one = 0; one < count; ++one) players[one] = {std::to_string(one), {}, health};
  return players;
}

Report alone(double x, double health = 1, double dt = 1) { return {.dt = dt, .players = {{"p", {x}, health}}}; }
Setup open_field(std::initializer_list<double> xs, Rules rules = {}) { return {rules, {"a"}, at(xs)}; }
Setup corridor(std::initializer_list<double> xs, Rules rules = {}) { return {rules, {"a"}, at(xs), at({0, 300})}; }

std::vector<double> stress_after(std::initializer_list<double> healths) {
  Director director({});
  std::vector<double> stress;
  for (const double health : healths) {
    director.tick(alone(0, health));
    stress.push_back(director.stress());
  }
  return stress;
}

// The x of the point that one attempt picks, or -1.
double pick(Setup setup, const Report& report, const State& state = {}) {
  setup.rules.spawn_burst = 1;
  const auto spawns = Director(setup, state).tick(report).spawns;
  return spawns.empty() ? -1 : spawns[0].position.x;
}

// Such as "2 sustain".
std::vector<std::string> changes(int ticks, const std::function<Report(int tick)>& report, const Rules& rules = {}) {
  Director director({rules});
  std::vector<std::string> found;
  for (int tick = 1; tick <= ticks; ++tick) {
    if (!director.tick(report(tick)).left_phase) continue;
    found.push_back(fmt::format("{} {}", tick, kPhaseNames.at(static_cast<std::size_t>(director.state().phase))));
  }
  return found;
}

double hurt_on_the_second(int tick) { return tick == 1 ? 1 : 0.25; }

TEST(Stress, AWoundedJoinerStartsCalm) { EXPECT_THAT(stress_after({0.4, 0.1}), ElementsAre(0, near(0.34))); }

TEST(Stress, HealingCountsForNothing) {
  EXPECT_THAT(stress_after({1, 0.5, 1}), ElementsAre(0, near(0.62), near(0.54)));
}

TEST(Stress, HealthAndStressAreClamped) {
  EXPECT_THAT(stress_after({1, -3}), ElementsAre(0, 1));
  EXPECT_THAT(stress_after({7, 1, 0.5}), ElementsAre(0, 0, near(0.62)));
}

TEST(Stress, EnemiesWithinTheRadiusThreaten) {
  Report report = alone(0, 1, 2);
  report.enemies = enemies_at({3, -5, 8, 8.01});
  Director director({});
  director.tick(report);
  EXPECT_THAT(director.stress(), near(0.14));

  report.enemies = enemies_at({0, 0, 0});
  Director fearless({{.stress_threat_radius = 0}});
  fearless.tick(report);
  EXPECT_EQ(fearless.stress(), 0);
}

TEST(Stress, ThePartysIsTheWorstOrTheMean) {
  for (const bool worst : {true, false}) {
    Director director({{.stress_from_worst_player = worst}});
    director.tick({1, party(2)});
    director.tick({1, party(1, 0.4)});  // The other's report stands.
    EXPECT_THAT(director.stress(), near(worst ? 0.76 : 0.38));
    EXPECT_EQ(director.state().phase, worst ? Phase::sustain : Phase::build_up);
    EXPECT_EQ(director.target(), worst ? 24 : 10);
  }
}

TEST(Travel, SumsEachStepAcrossTheGround) {
  Director director({});
  for (const Vec3 position : {Vec3{}, Vec3{3, 50, 4}, Vec3{}}) director.tick({1, {{"p", position}}});
  EXPECT_THAT(director.travel(), near(10));
}

TEST(Target, FollowsThePhaseAndThePartyUpToTheCap) {
  std::vector<std::int64_t> targets;
  for (const int players : {0, 3, 6}) {
    for (const Phase phase : {Phase::build_up, Phase::sustain, Phase::relax}) {
      Director director({}, {.phase = phase});
      director.tick({1, party(players)});
      targets.push_back(director.target());
    }
  }
  EXPECT_THAT(targets, ElementsAre(5, 12, 2, 15, 36, 5, 30, 60, 9));
}

TEST(Target, FallsThroughAFade) {
  Director director({}, {.phase = Phase::fade});
  std::vector<std::int64_t> targets;
  for (const double dt : {0, 2, 2, 2}) {
    director.tick({dt, party(4)});
    targets.push_back(director.target());
  }
  EXPECT_THAT(targets, ElementsAre(48, 38, 27, 17));
  EXPECT_EQ(Director({{.fade_seconds = 0}}, {.phase = Phase::fade}).target(), 2);
}

TEST(Phases, ARelaxNeedsBothTimeAndTravelOfItsOwn) {
  EXPECT_THAT(changes(80, [](int tick) { return alone(tick, hurt_on_the_second(tick)); }),
              ElementsAre("2 sustain", "6 fade", "14 relax", "74 build_up"));
  EXPECT_THAT(changes(80, [](int tick) { return alone(3 * tick, hurt_on_the_second(tick)); }),
              ElementsAre("2 sustain", "6 fade", "14 relax", "44 build_up"));
}

TEST(Phases, AHardBlowBreaksARelaxUnlessThatIsOff) {
  const auto report = [](int tick) { return alone(tick, tick == 20 ? 1 : hurt_on_the_second(tick)); };
  EXPECT_THAT(changes(21, report), ElementsAre("2 sustain", "6 fade", "14 relax", "21 sustain"));
  EXPECT_THAT(changes(21, report, {.relax_break_stress = 0}), ElementsAre("2 sustain", "6 fade", "14 relax"));
}

TEST(Phases, ALongTickMakesOneChangeAndLosesTheRest) {
  Director director({});
  for (const Report& report : {alone(1), alone(2, 0.25), alone(3, 0.25, 100)}) director.tick(report);
  EXPECT_EQ(director.state().phase, Phase::fade);
  EXPECT_EQ(director.target(), 12);
}

TEST(Phases, NeitherTravelDuringTheFightNorAFallEndsARelax) {
  const auto report = [](int tick) {
    return Report{1, {{"p", {50.0 * std::min(tick, 14), -20.0 * tick, 0}, hurt_on_the_second(tick)}}};
  };
  EXPECT_THAT(changes(200, report), ElementsAre("2 sustain", "6 fade", "14 relax"));
}

TEST(Phases, APlayerWhoLeftDoesNotProlongARelax) {
  const auto report = [](int tick) {
    Report next = alone(3 * tick, hurt_on_the_second(tick));
    if (tick == 1) next.players.push_back({"idler"});
    if (tick == 100) next.forget = {"idler"};
    return next;
  };
  EXPECT_THAT(changes(100, report), ElementsAre("2 sustain", "6 fade", "14 relax", "100 build_up"));
}

TEST(Phases, LeftoverStressMayStartTheNextCycleAtOnce) {
  const auto report = [](int tick) { return alone(3 * tick, hurt_on_the_second(tick)); };
  EXPECT_THAT(changes(45, report, {.relax_break_stress = 0, .stress_decay = 0}),
              ElementsAre("2 sustain", "6 fade", "14 relax", "44 build_up", "45 sustain"));
}

TEST(Phases, ADisabledDirectorSkipsTheTickAndItsClock) {
  Director director(open_field({40}, {.enabled = false}));
  EXPECT_THAT(director.tick(alone(0)).spawns, IsEmpty());
  director.tick(alone(5, 0));
  EXPECT_EQ(std::tuple(director.state().now, director.stress(), director.travel()), std::tuple(0, 0, 0));
}

TEST(Flow, IsTheLengthToTheNearestSpotAndTheEarlierSegmentWinsATie) {
  const Route route(std::vector<Vec3>{{0, 0, 0}, {60, 0, 0}, {60, 0, 0.001}, {60, 0, 0}, {60, 0, 80}});
  EXPECT_THAT(route.flow({70, 0, 30}), near(90));
  EXPECT_THAT(route.flow({99, 0, 200}), near(140));
  EXPECT_THAT(route.flow({50, 0, 10}), near(50));
}

TEST(Placement, WithNoRouteFavoursTheMiddleOfTheBandAndThenTheFirstListed) {
  EXPECT_EQ(pick(open_field({17, 58, 30, 71}), alone(0)), 58);
  EXPECT_EQ(pick(open_field({17.99, 70.01}), alone(0)), -1);
  EXPECT_EQ(pick(open_field({18}), alone(0)), 18);
}

TEST(Placement, MeasuresFromTheNearestPlayer) {
  EXPECT_EQ(pick(open_field({70}), {1, {{"p", {0}}, {"q", {200}}}}), 70);
  EXPECT_EQ(pick(open_field({70}), {1, {{"p", {0}}, {"q", {60}}}}), -1);
}

TEST(Placement, OnARouteFavoursTheWayAheadOutOfSight) {
  Report report = alone(100);
  EXPECT_EQ(pick(corridor({60, 120, 150, 165}), report), 150);
  report.seen = {2};
  EXPECT_EQ(pick(corridor({60, 120, 150, 165}), report), 120);
  EXPECT_EQ(pick(corridor({60, 120, 150, 165}, {.spawn_out_of_sight = false}), report), 150);
}

TEST(Placement, OnlyAShareComesFromBehind) {
  Director director(corridor({70}));
  for (const std::size_t placed : {1, 0, 0}) EXPECT_EQ(director.tick(alone(100)).spawns.size(), placed);
  EXPECT_EQ(director.state().refused_placements, 3);
}

TEST(Placement, TheShareFromBehindGrowsWithTheTotal) {
  EXPECT_EQ(pick(corridor({70}), alone(100), {.spawned = 5, .spawned_behind = 1}), -1);
  EXPECT_EQ(pick(corridor({70}), alone(100), {.spawned = 6, .spawned_behind = 1}), 70);
}

TEST(Placement, ThinningKeepsTheEarlierPointAndTheGamesIndexes) {
  const auto setup = open_field({36.5, 44, 44.5, 60}, {.thin_spawn_points = true});
  EXPECT_EQ(Director(setup).usable_points(), 3U);
  Report report = alone(0);
  EXPECT_EQ(pick(setup, report), 44.5);
  report.seen = {2};
  EXPECT_EQ(pick(setup, report), 36.5);
}

std::string kinds(Director& director, const Report& report) {
  std::string ordered;
  for (const Spawn& spawn : director.tick(report).spawns) ordered += director.setup().population[spawn.kind];
  return ordered;
}

TEST(Spawning, TakesKindsInTurnAndCountsUnconfirmedOrdersAsAlive) {
  Director director({{}, {"a", "a", "a", "b"}, at({40})});
  for (const char* expected : {"aaa", "ba", ""}) EXPECT_EQ(kinds(director, alone(0)), expected);
}

TEST(Spawning, NeedsAPlayerAndAPopulation) {
  EXPECT_THAT(Director(open_field({40})).tick({1}).spawns, IsEmpty());
  EXPECT_THAT(Director({{}, {}, at({40})}).tick(alone(0)).spawns, IsEmpty());
}

TEST(Spawning, WaitsForItsIntervalAndDoesNotCatchUp) {
  Director director(open_field({40}, {.spawn_burst = 1, .spawn_interval = 2}));
  std::string ordered;
  for (const double dt : {0, 1, 1, 5, 1, 1}) ordered += kinds(director, alone(0, 1, dt)) + ",";
  EXPECT_EQ(ordered, "a,,a,a,,a,");
}

TEST(SpawnOrders, ARefusedOneIsOrderedAgainAndCountsOnce) {
  Director director({{.build_up_per_player = 2}, {"a", "b", "c"}, at({40})});
  Report report = alone(0);
  EXPECT_EQ(kinds(director, report), "ab");
  report.refused = {2, 2, 99};
  EXPECT_EQ(kinds(director, report), "b");
  EXPECT_EQ(kinds(director, report), "");
}

TEST(SpawnOrders, ARefusedOneStillSpendsTheShareFromBehind) {
  Director director(corridor({70}));
  Report report = alone(100);
  report.refused = {director.tick(report).spawns.at(0).order};
  EXPECT_THAT(director.tick(report).spawns, IsEmpty());
}

TEST(SpawnOrders, AnUnansweredOneLapsesAfterTenSeconds) {
  Director director(open_field({40}, {.build_up_per_player = 1, .spawn_interval = 0}));
  EXPECT_EQ(kinds(director, alone(0)), "a");
  EXPECT_EQ(kinds(director, alone(0, 1, 9.5)), "");
  EXPECT_EQ(kinds(director, alone(0, 1, 0.5)), "a");
  for (int tick = 1; tick <= 100; ++tick) EXPECT_EQ(kinds(director, alone(0, 1, 0.1)), tick == 100 ? "a" : "");
}

TEST(SpawnOrders, AConfirmedOneCountsOnceAndNotAfterItsEnemyDies) {
  Director director(open_field({40}, {.build_up_per_player = 1}));
  Report report = alone(0);
  report.enemies = {{7, {40}, false, director.tick(report).spawns.at(0).order}};
  EXPECT_EQ(kinds(director, report), "");
  EXPECT_EQ(director.alive(), 1);
  EXPECT_EQ(kinds(director, alone(0)), "a");
}

const State kThreeOrdered{.orders = {.next = 4}};

TEST(Reclaim, TakesOnlyItsOwnIdleEnemiesFarBehindTheLeader) {
  const Report report{.dt = 1,
                      .players = {{"p", {200}}, {"q", {20}}},
                      .enemies = {{1, {129}, false, 1}, {2, {130}, false, 2}, {3, {100}, true, 3}, {4, {50}}}};
  EXPECT_THAT(Director(corridor({}), kThreeOrdered).tick(report).reclaim, ElementsAre(0));
  EXPECT_THAT(Director(open_field({}), kThreeOrdered).tick(report).reclaim, IsEmpty());
}

TEST(Reclaim, LeavesThoseWhoWaitFarAhead) {
  Report report = alone(100);
  report.enemies = {{1, {290}, false, 1}, {2, {10}, false, 2}};
  EXPECT_THAT(Director(corridor({}), kThreeOrdered).tick(report).reclaim, ElementsAre(1));
}

TEST(Reclaim, AnIntervalOfZeroMeansEveryTick) {
  Report report = alone(200, 1, 0);
  report.enemies = {{1, {10}, false, 1}};
  for (const double interval : {0, 2}) {
    Director director(corridor({}, {.reclaim_interval = interval}), kThreeOrdered);
    EXPECT_EQ(director.tick(report).reclaim.size(), 1U);
    EXPECT_EQ(director.tick(report).reclaim.size(), interval == 0 ? 1U : 0U);
  }
}

TEST(Reclaim, RemembersAnEnemyThatCarriedItsOrderOnceAndDisownsAStrangeOrder) {
  Director director(corridor({}), kThreeOrdered);
  director.tick({.dt = 2, .players = {{"p", {0}}}, .enemies = {{1, {10}, false, 1}}});
  EXPECT_THAT(director.tick({.dt = 2, .players = {{"p", {200}}}, .enemies = {{2, {10}, false, 4}, {1, {10}}}}).reclaim,
              ElementsAre(1));
}

std::string as_written(std::string_view name) { return std::string(name); }

TEST(RuleTable, ConflictsAreNamed) {
  using testing::StartsWith;
  EXPECT_EQ(find_conflict(Rules{}, as_written), "");
  EXPECT_THAT(find_conflict(Rules{.spawn_min_distance = 70}, as_written), StartsWith("spawnMinDistance"));
  EXPECT_THAT(find_conflict(Rules{.relax_per_player = 12.5}, as_written), StartsWith("relaxPerPlayer"));
  EXPECT_THAT(find_conflict(Rules{.peak_stress = 0}, as_written), StartsWith("peakStress"));
  EXPECT_EQ(find_conflict(WaveRules{.style = Style::clock, .count = 0, .horde_seconds = 0}, as_written), "");
  EXPECT_THAT(find_conflict(WaveRules{.count = 0}, as_written), StartsWith("count"));
  EXPECT_THAT(find_conflict(WaveRules{.style = Style::cycle, .horde_seconds = 0}, as_written), StartsWith("horde"));
  EXPECT_THAT(find_conflict(WaveRules{.wave_base = 0, .wave_per_player = 0}, as_written), StartsWith("waveBase"));
  EXPECT_THAT(find_conflict(WaveRules{.release_base = 0}, as_written), StartsWith("releaseBase"));
}

template <class AnyRules>
void expect_documented(const std::string& page) {
  JsonWriter out;
  write_rules(out, AnyRules{});
  for (const Json& rule : Json(*Json::parse(out.take()))) {
    EXPECT_THAT(page, testing::HasSubstr(
                          fmt::format("| `{}` | {} |", rule.key(), rule.is_string() ? rule.string() : rule.dump())));
  }
}

TEST(RuleTable, TheDocsGiveEachWithItsDefault) {
  const std::string page = read_bytes("docs/director.md");
  expect_documented<Rules>(page);
  expect_documented<WaveRules>(page);
}

}  // namespace
}  // namespace world_npc::director
