#include <gmock/gmock.h>

#include "tests/service/model_rig.h"

namespace world_npc {
namespace {

using testing::Each;
using testing::Le;
using testing::Pair;

// At 1,500 tokens each, a day's share pays for 60 plans, of which the last may not fit its reservation.
const config::Settings kBudget{.daily_token_budget = 200'000};
constexpr int kPlansInADay = 60;

Edits town_in(const std::string& zone, int npcs) { return crowd(npcs, {{"Europe/Lisbon", zone}}); }

TEST(DayShare, ATownTooLargeForItsBudgetHasPlansAtMidnightAndAtNoon) {
  for (const char* start : {"2026-03-10T10:00", "2026-03-10T18:00"}) {
    SCOPED_TRACE(start);
    ModelRig rig(town_in("America/Los_Angeles", 200), start, {}, kBudget);
    EXPECT_GE(rig.model_plans(), kPlansInADay / 4);
    for (const int least : {kPlansInADay * 2 / 3, kPlansInADay * 5 / 6, kPlansInADay * 9 / 10}) {
      rig.run_to_hour(0);
      EXPECT_GE(rig.model_plans(), least);
      rig.run_to_hour(12);
      EXPECT_GE(rig.model_plans(), least);
    }
    EXPECT_THAT(rig.billed, Each(Pair(testing::_, Le(kPlansInADay * 1500))));
  }
}

TEST(DayShare, EastOfGreenwichNoDayGoesWithout) {
  for (const char* zone : {"Europe/Paris", "Asia/Tokyo"}) {
    SCOPED_TRACE(zone);
    ModelRig rig(town_in(zone, 200), "2026-03-10T12:00", {}, kBudget);
    for (int day = 0; day < 3; ++day) {
      rig.run_to_hour(0);
      EXPECT_GE(rig.model_plans(), 1);
      rig.run_to_hour(12);
      EXPECT_GE(rig.model_plans(), kPlansInADay * 2 / 3);
    }
  }
}

TEST(DayShare, ATownThatFitsHasEveryPlanFromItsFirstEvening) {
  ModelRig rig(town_in("America/New_York", 18), "2026-03-10T21:00", {}, kBudget);
  EXPECT_EQ(rig.model_plans(), 20);
  rig.run_to_hour(0);
  EXPECT_EQ(rig.model_plans(), 20);
}

TEST(DayShare, AHundredWalkAModelsDayFromTheFifteenthShortDayOn) {
  const Edits game_clock{{R"("interactRadius")", R"("clock": {"dayLengthMinutes": 20}, "interactRadius")"}};
  ModelRig rig(crowd(98, game_clock), "2026-03-05T09:00", {});
  rig.call("PUT", "/residents/kim/presence", R"({"mapId": "map_green", "x": 0, "y": 0})");
  EXPECT_LE(rig.model_plans(), 9);
  for (int day = 2; day <= 18; ++day) {
    rig.run_for(20 * kMsPerMinute, 4 * kMsPerMinute);
    const std::int64_t plans = rig.model_plans();
    EXPECT_THAT(plans - rig.call("GET", "/status")["reusedPlans"].integer(), testing::AllOf(testing::Ge(7), Le(9)));
    EXPECT_TRUE(day < 15 || plans == 100) << plans << " on day " << day;
  }
}

TEST(DayShare, ARestartGrantsAGameDayNothingNew) {
  const Edits game_clock{{R"("interactRadius")", R"("clock": {"dayLengthMinutes": 20}, "interactRadius")"}};
  ModelRig rig(crowd(40, game_clock), "2026-03-05T09:00", {});
  const int first_day = rig.answered["plan"];
  EXPECT_THAT(first_day, testing::AllOf(testing::Ge(7), Le(8)));
  rig.restart();
  rig.run_for(5000, 1000);
  EXPECT_EQ(rig.answered["plan"], first_day);
  rig.run_for(20 * kMsPerMinute, kMsPerMinute);
  EXPECT_GE(rig.answered["plan"], first_day + 7);
}

TEST(DayShare, AShareTooSmallForAPlanIsSavedUpAcrossRestarts) {
  const Edits game_clock{{R"("interactRadius")", R"("clock": {"dayLengthMinutes": 1}, "interactRadius")"}};
  ModelRig rig(crowd(5, game_clock), "2026-03-05T09:00", {});
  for (int day = 0; day < 24; ++day) {
    rig.run_for(kMsPerMinute, kMsPerMinute / 2);
    rig.restart();
  }
  EXPECT_THAT(rig.answered["plan"], testing::AllOf(testing::Ge(5), Le(25 * 625 / 1500)));
}

TEST(DayShare, RevisionsLeaveWhatTomorrowsPlansNeed) {
  ModelRig rig(town_in("Europe/Paris", 18), "2026-03-10T09:00", {}, kBudget);
  for (int notice = 0; notice < 6; ++notice) {
    rig.call("POST", "/notices", R"({"text": "A fair comes tonight."})");
    rig.run_for(10 * kMsPerMinute, 10 * kMsPerMinute);
  }
  EXPECT_GE(rig.answered["replan"], 10);
  rig.run_to_hour(0);
  EXPECT_EQ(rig.model_plans(), 20);
}

TEST(DayShare, RevisionsNearAResidentDoNotPassFirstPlans) {
  ModelRig rig(crowd(200), "2026-03-10T09:00", {.takes_ms = [](const std::string&) { return 1000; }}, kBudget);
  rig.call("PUT", "/residents/u/presence", R"({"mapId": "map_green", "x": 0, "y": 0})");
  rig.run_for(10'000, 1000);
  rig.call("POST", "/notices", R"({"text": "The Stone Well is dry."})");
  rig.run_for(kMsPerMinute, 1000);
  EXPECT_EQ(rig.answered["replan"], 0);
  EXPECT_GE(rig.model_plans(), kPlansInADay - 2);
}

TEST(DayShare, PlansLeaveSummariesTheirs) {
  ModelRig rig(crowd(200), "2026-03-10T09:00", {}, kBudget);
  for (int message = 0; message < 17; ++message) {
    rig.say("u", "npc_cy");
    rig.run_for(1000, 1000);
  }
  EXPECT_EQ(rig.answered["summary"], 2);
}

TEST(Revisions, InALargeTownAreOnlyForThoseWhomANoticeConcerns) {
  ModelRig rig(crowd(100), "2026-03-10T09:00", {});
  for (const char* text : {"A fair.", "Fog.", "Taxes rise.", "Wolves.", "A comet.", "Person 7 has won a goose."}) {
    rig.call("POST", "/notices", std::string(R"({"text": ")") + text + "\"}");
    rig.run_for(10 * kMsPerMinute, 10 * kMsPerMinute);
  }
  EXPECT_EQ(rig.answered["replan"], 1);
}

}  // namespace
}  // namespace world_npc
