#include "director/waves.h"

#include <fmt/format.h>
#include <gmock/gmock.h>

namespace world_npc::director {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

auto near(double value) { return DoubleNear(value, 1e-6); }

WaveSchedule begun(const WaveRules& rules = {}, int players = 1) {
  WaveSchedule waves(rules);
  waves.begin(players);
  return waves;
}

// The first wave, with all 16 taken.
WaveSchedule all_sent(WaveRules rules = {}) {
  rules.first_quiet_seconds = 0;
  WaveSchedule waves = begun(rules);
  waves.tick(20, 0, 1);
  EXPECT_EQ(waves.take(99), 16);
  return waves;
}

int ticks_until_a_change(WaveSchedule& waves, int alive) {
  int ticks = 1;
  while (ticks < 1000 && !waves.tick(1, alive, 1)) ++ticks;
  return ticks;
}

std::vector<std::int64_t> budgets(int players) {
  WaveSchedule waves = begun({}, players);
  std::vector<std::int64_t> found;
  while (waves.state().stage != Stage::done) {
    if (waves.tick(1000, 0, players) && waves.state().stage == Stage::horde) found.push_back(waves.state().budget);
    waves.take(1000);
  }
  EXPECT_EQ(std::pair(found.size(), waves.state().index), std::pair(10UL, 10L));
  return {found.at(0), found.at(1), found.at(4), found.at(9)};
}

TEST(Rounds, TheBudgetGrowsWithTheWaveAndTheParty) {
  EXPECT_THAT(budgets(1), ElementsAre(16, 20, 37, 78));
  EXPECT_THAT(budgets(4), ElementsAre(28, 36, 65, 136));
  EXPECT_EQ(budgets(0), budgets(1));
  EXPECT_EQ(begun({.first_quiet_seconds = 0, .wave_base = 0}).state().budget, 1);
}

TEST(Rounds, TheBudgetIsFixedForItsWave) {
  WaveSchedule waves = begun({.first_quiet_seconds = 0});
  waves.tick(1, 2, 8);
  EXPECT_EQ(std::pair(waves.state().budget, waves.remaining()), std::pair(16L, 18L));
}

TEST(Rounds, ReleaseAtTheirRateAndAgainWhatIsGivenBack) {
  WaveSchedule waves = begun();
  std::vector<std::int64_t> taken;
  for (const double dt : {30, 1, 1}) {
    waves.tick(dt, 0, 1);
    taken.push_back(waves.take(99));
  }
  EXPECT_THAT(taken, ElementsAre(0, 1, 2));
  waves.give_back(2);
  EXPECT_EQ(waves.take(1), 1);
  EXPECT_EQ(waves.take(9), 1);
  EXPECT_EQ(waves.state().sent, 3);
}

TEST(Rounds, EndWhenClearedOrDownToStragglersOrInOvertime) {
  for (const auto& [alive, ticks] : {std::pair(0, 1), {2, 30}, {3, 30}, {4, 150}}) {
    WaveSchedule waves = all_sent();
    EXPECT_EQ(ticks_until_a_change(waves, alive), ticks);
    EXPECT_EQ(std::tuple(waves.state().stage, waves.state().index, waves.state().overtime),
              std::tuple(Stage::quiet, 2, alive > 0));
  }
  WaveSchedule patient = all_sent({.straggler_count = 0});
  EXPECT_EQ(ticks_until_a_change(patient, 2), 150);
}

TEST(Rounds, FailedSpawnsThatAreGivenBackKeepTheWaveOpen) {
  WaveSchedule waves = all_sent();
  waves.give_back(16);
  EXPECT_FALSE(waves.tick(1000, 0, 1));
  EXPECT_EQ(waves.take(99), 16);
}

TEST(Rounds, NoMoreIsGivenBackThanThisWaveHandedOut) {
  WaveSchedule waves = all_sent();
  waves.tick(1, 0, 1);
  waves.tick(30, 0, 1);
  waves.tick(2, 0, 1);
  EXPECT_EQ(waves.take(99), 3);
  waves.give_back(16);
  EXPECT_EQ(waves.take(99), 3);
}

TEST(Rounds, AStoppedScheduleIgnoresTicks) {
  WaveSchedule waves = begun({.first_quiet_seconds = 0});
  waves.tick(5, 0, 1);
  waves.stop();
  EXPECT_FALSE(waves.tick(1000, 0, 1));
  EXPECT_EQ(std::tuple(waves.state().stage, waves.take(9), waves.remaining()), std::tuple(Stage::idle, 0, 0));
}

TEST(Cycle, DaylightRisesAndFalls) {
  WaveSchedule waves = begun({.style = Style::cycle});
  std::vector<double> daylight;
  for (const double dt : {0.0, 4.0, 11.0, 12.5}) {
    waves.tick(dt, 0, 1);
    daylight.push_back(waves.daylight());
  }
  EXPECT_THAT(daylight, ElementsAre(0, near(0.4), 1, near(0.25)));
  EXPECT_EQ(begun({.style = Style::cycle, .twilight_seconds = 0}).daylight(), 1);
  EXPECT_EQ(begun().daylight(), -1);
}

TEST(Cycle, NightsGoByTheClockWhoeverIsAlive) {
  WaveSchedule waves = begun({.style = Style::cycle, .count = 2});
  std::vector<std::string> changes;
  for (int second = 1; second <= 400; ++second) {
    if (!waves.tick(1, 50, 1)) continue;
    changes.push_back(fmt::format("{} {} {} {:.6g}", second, kStageNames.at(static_cast<int>(waves.state().stage)),
                                  waves.state().index, waves.strength()));
    EXPECT_EQ(std::pair(waves.take(9), waves.remaining()), std::pair(0L, -1L));
  }
  EXPECT_THAT(changes, ElementsAre("30 horde 1 1", "180 quiet 2 1.27", "210 horde 2 1.27", "360 done 2 1.27"));
  EXPECT_EQ(waves.daylight(), 1);
}

TEST(OneClock, StrengthRisesWithoutEnd) {
  WaveSchedule waves = begun({.style = Style::clock, .horde_seconds = 0});
  waves.tick(30, 0, 1);
  waves.tick(45, 0, 1);
  EXPECT_THAT(waves.strength(), near(1.13));
  waves.tick(405, 0, 1);
  EXPECT_THAT(waves.strength(), near(2.75));
  EXPECT_EQ(waves.seconds_left(), -1);
}

TEST(OneClock, ATimedOneHasASingleHorde) {
  WaveSchedule waves = begun({.style = Style::clock});
  EXPECT_EQ(waves.seconds_left(), 30);
  waves.tick(99, 0, 1);
  EXPECT_EQ(waves.seconds_left(), 150);
  EXPECT_EQ(ticks_until_a_change(waves, 0), 150);
  EXPECT_EQ(std::tuple(waves.state().stage, waves.state().index, waves.strength()), std::tuple(Stage::done, 1, 1));
}

}  // namespace
}  // namespace world_npc::director
