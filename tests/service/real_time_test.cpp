#include <future>

#include <gmock/gmock.h>

#include "service/api/route.h"
#include "service/runtime/runtime.h"
#include "tests/support/towns.h"

namespace world_npc {
namespace {

// The rules that go by real time, on a clock that only the test moves.
class RealTime : public testing::Test {
 protected:
  void start(double time_scale, const Edits& edits = {}) {
    runtime::Setup setup{.town = hamlet(edits),
                         .settings = {.time_scale = time_scale, .start_time = "2026-03-05T08:01"}};
    setup.clock = {[this] { return steady_ms.load(); }, [this] { return steady_ms + wall_offset_ms; }};
    town = std::move(runtime::Runtime::open(setup).value());
  }

  Json call(std::string_view method, const std::string& path, std::string_view body = "{}") {
    const auto answer = std::make_shared<std::promise<wire::Reply>>();
    api::Call call{.caller = {"game", auth::Role::backend}, .body = *Json::parse(body)};
    call.respond = [answer](wire::Reply reply) { answer->set_value(std::move(reply)); };
    api::dispatch(*town, method, "/world-npcs" + path, call);
    return Json::parse(answer->get_future().get().body).value_or(Json());
  }

  Json say() {
    const Json ada = call("GET", "/npcs/npc_ada");
    call("PUT", "/residents/u/presence", ada.dump());
    return call("POST", "/npcs/npc_ada/interact", R"({"userId": "u", "message": "Hello"})");
  }

  std::string ada_is() { return call("GET", "/npcs/npc_ada")["activeAction"]["activityKind"].string(); }

  std::atomic<std::int64_t> steady_ms = 5;
  std::atomic<std::int64_t> wall_offset_ms = 1'800'000'000'000;
  std::unique_ptr<runtime::Runtime> town;
};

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
  {
    const runtime::Engine::Turn turn(town->engine);
    town->presences.socket_opened("v");
  }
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
  wall_offset_ms -= 60'000;
  EXPECT_EQ(call("GET", "/status")["now"].integer(), started + 1000);
  steady_ms += 1000;
  wall_offset_ms += 60'000 + 3 * kMsPerDay + 4 * 3'600'000;
  EXPECT_EQ(call("GET", "/status")["time"].text(), "12:01");
  EXPECT_EQ(ada_is(), "eat");
  std::vector<std::string> dates;
  for (const Json& event : call("GET", "/events?after=" + after)["events"]) {
    if (event["date"].exists()) dates.push_back(event["date"].string());
  }
  EXPECT_EQ(dates, std::vector<std::string>(5, "2026-03-08"));
}

TEST_F(RealTime, AGameClockStandsStillOverASuspend) {
  start(1, {{R"("interactRadius")", R"("clock": {"dayLengthMinutes": 1440}, "interactRadius")"}});
  steady_ms += 1000;
  wall_offset_ms += kMsPerDay / 2;
  EXPECT_EQ(call("GET", "/status")["time"].text(), "08:01");
}

}  // namespace
}  // namespace world_npc
