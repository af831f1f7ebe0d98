#include "tests/service/real_time_rig.h"

namespace world_npc {
namespace {

TEST_F(RealTime, TheThrottleLastsOneSecondAndARefusalDoesNotRenewIt) {
  start(0);
  EXPECT_TRUE(say()["text"].exists());
  steady_ms += 999;
  EXPECT_EQ(say()["error"]["code"].text(), "throttled");
  steady_ms += 1;
  EXPECT_TRUE(say()["text"].exists());
}

TEST_F(RealTime, AChatHoldsAWalkerUntilTwentySecondsOfSilence) {
  start(0);
  call("POST", "/npcs/npc_ada/errands", R"({"locationId": "loc_inn", "title": "Ale"})");
  say();
  steady_ms += 15'000;
  say();
  steady_ms += 19'999;
  EXPECT_EQ(ada_is(), "talk");
  steady_ms += 1;
  EXPECT_EQ(call("GET", "/npcs/npc_ada")["activeAction"]["kind"].text(), "walk");
}

TEST_F(RealTime, APresenceLapsesAfterFiveMinutesUnlessASocketIsOpen) {
  start(0);
  for (const std::string user : {"u", "v"})
    call("PUT", "/residents/" + user + "/presence", R"({"mapId": "map_inn", "x": 0, "y": 0})");
  town->world().lock()->presences.socket_opened("v");
  steady_ms += 299'999;
  EXPECT_EQ(call("GET", "/status")["residentCount"].integer(), 2);
  steady_ms += 1;
  EXPECT_EQ(call("GET", "/status")["residentCount"].integer(), 1);
}

TEST_F(RealTime, WorldTimeFollowsTheSteadyClockAndASuspendIsOneJump) {
  start(1);
  const std::int64_t started = call("GET", "/status")["now"].integer();
  const std::string after = call("GET", "/events")["next"].dump();
  steady_ms += 1000;
  wall_offset_ms -= 4000;
  EXPECT_EQ(call("GET", "/status")["now"].integer(), started + 1000);
  steady_ms += 1000;
  wall_offset_ms += 4000 + 3 * kMsPerDay + 4 * 3'600'000;
  EXPECT_EQ(call("GET", "/status")["time"].text(), "12:01");
  EXPECT_EQ(ada_is(), "eat");
  std::vector<std::string> dates;
  for (const Json& event : call("GET", "/events?after=" + after)["events"]) {
    if (event["date"].exists()) dates.push_back(event["date"].string());
  }
  EXPECT_EQ(dates, std::vector<std::string>(5, "2026-03-08"));
}

TEST_F(RealTime, ATownReturnsWithAWallClockThatWasAheadForAMoment) {
  start(1);
  call("POST", "/notices", R"({"text": "Rain", "until": "2026-03-05T11:00"})");
  call("POST", "/npcs/npc_ada/errands", R"({"locationId": "loc_inn", "title": "Ale", "minutes": 120})");
  for (const auto& [hours, time] : {std::pair(9, "17:01"), std::pair(-9, "08:01")}) {
    steady_ms += 1000;
    wall_offset_ms += kMsPerMinute * 60 * hours;
    EXPECT_EQ(call("GET", "/status")["time"].text(), time);
    call("POST", "/notices", R"({"text": "More rain"})");
  }
  EXPECT_EQ(call("GET", "/notices")["notices"].size(), 3);
  EXPECT_EQ(call("GET", "/npcs/npc_ada")["activeAction"]["title"].text(), "Ale");
}

TEST_F(RealTime, ProductionReturnsToTheWallClockFromAStateThatIsAhead) {
  settings.state_path = (folder.path() / "state.db").string();
  settings.env = "production";
  settings.start_time = "";
  wall_offset_ms += 50 * kMsPerMinute;
  start(1);
  wall_offset_ms -= 50 * kMsPerMinute;
  start(1);
  EXPECT_EQ(call("GET", "/status")["now"].integer(), steady_ms + wall_offset_ms);
}

TEST_F(RealTime, AnIdleDialogLapsesAndTheNpcWalksOn) {
  start_with_a_shop(1);
  call("POST", "/npcs/npc_ada/errands", R"({"locationId": "loc_inn", "title": "Ale"})");
  press();
  steady_ms += 100'000;
  pick(1, 1);
  steady_ms += 119'000;
  EXPECT_EQ(ada_is(), "talk");
  steady_ms += 1000;
  EXPECT_EQ(call("GET", "/npcs/npc_ada")["activeAction"]["kind"].text(), "walk");
  EXPECT_EQ(pick(1, 2)["error"]["code"].text(), "conflict");
}

TEST_F(RealTime, AGameClockStandsStillOverASuspend) {
  start(1, {{R"("interactRadius")", R"("clock": {"dayLengthMinutes": 1440}, "interactRadius")"}});
  steady_ms += 1000;
  wall_offset_ms += kMsPerDay / 2;
  EXPECT_EQ(call("GET", "/status")["time"].text(), "08:01");
}

}  // namespace
}  // namespace world_npc
