#include "memory/retention.h"
#include "storage/sqlite/database.h"
#include "tests/service/real_time_rig.h"

namespace world_npc {
namespace {

using Keeping = RealTime;

constexpr std::string_view kGrant = R"({"credits": 100, "requestId": "grant"})";

TEST_F(Keeping, AGrantIsMadeOnceForThirtyDaysWhateverElseIsSent) {
  start(0);
  call("POST", "/residents/u/account", kGrant);
  const auto chatter = [](storage::Tables& tables) {
    for (std::int64_t i = 0; i <= memory::kMaxOtherReceipts; ++i)
      tables.put_receipt({"v", std::to_string(i), "talk", "resident", 1, "{}"}, memory::kMaxOtherReceipts, 0);
  };
  ASSERT_TRUE(town->world().setup().store->run(chatter, storage::Access::write));
  steady_ms += 30 * kMsPerDay - 1;
  call("POST", "/residents/u/account", kGrant);
  EXPECT_EQ(call("GET", "/residents/u/account")["credits"].integer(), 100);
  steady_ms += 2;
  EXPECT_EQ(call("POST", "/residents/u/account", kGrant)["credits"].integer(), 200);
}

TEST_F(Keeping, AKeptEventIsServedForThirtyDaysAndAReaderIsToldOfWhatItMissed) {
  start_with_a_shop(0);
  call("POST", "/residents/u/account", kGrant);
  const std::string cursor = call("GET", "/events")["next"].dump();
  press();
  pick(1, 1);
  steady_ms += 30 * kMsPerDay - 1;
  EXPECT_EQ(call("GET", "/events?kept=true&after=" + cursor)["events"].size(), 1);
  steady_ms += 2;
  press();
  pick(1, 1);
  EXPECT_EQ(call("GET", "/events?kept=true&after=" + cursor)["error"]["code"].text(), "cursor_expired");
  EXPECT_EQ(call("GET", "/events?kept=true&after=0")["events"].size(), 1);
}

TEST_F(Keeping, AWallClockThatIsAYearAheadForAMomentDropsNothing) {
  start_with_a_shop(0);
  call("POST", "/residents/u/account", kGrant);
  press();
  pick(1, 1);
  wall_offset_ms += 365 * kMsPerDay;
  call("POST", "/residents/v/account", kGrant);
  pick(1, 2);
  wall_offset_ms -= 365 * kMsPerDay;
  call("POST", "/residents/u/account", kGrant);
  EXPECT_EQ(call("GET", "/residents/u/account")["credits"].integer(), 40);
  EXPECT_EQ(call("GET", "/events?kept=true&after=0")["events"].size(), 2);
}

TEST_F(Keeping, Format2StillKnowsItsRequestsAndEvents) {
  settings.state_path = folder.write("state.db", "").string();
  storage::sqlite::Database(settings.state_path).execute(read_bytes("tests/fixtures/state-format-2.sql"));
  start(0);
  EXPECT_EQ(call("POST", "/residents/lee/account", R"({"credits": 4, "requestId": "grant"})")["credits"].integer(), 9);
  EXPECT_EQ(call("GET", "/residents/lee/account")["credits"].integer(), 6);
  EXPECT_EQ(call("GET", "/events?kept=true&after=0")["events"].size(), 1);
}

TEST_F(Keeping, OnlyResidentsWhoAreAboutStayInMemory) {
  settings.state_path = (folder.path() / "state.db").string();
  const auto held = [&] {
    EXPECT_TRUE(town->world().setup().store->run({}, storage::Access::read));
    return town->world().lock()->world->records(executor::kind::kAccount).size();
  };
  start(0);
  for (int i = 0; i < 50; ++i) call("POST", fmt::format("/residents/{}/account", i), R"({"credits": 7})");
  call("PUT", "/residents/0/presence", R"({"mapId": "map_inn", "x": 0, "y": 0})");
  EXPECT_EQ(held(), 50);
  steady_ms += runtime::ResidentCache::kIdleMs;
  call("GET", "/status");
  EXPECT_EQ(held(), 1);
  EXPECT_EQ(call("POST", "/residents/9/account", R"({"credits": 1})")["credits"].integer(), 8);
  start(0);
  EXPECT_EQ(held(), 0);
  EXPECT_EQ(call("GET", "/residents/9/memory")["account"]["credits"].integer(), 8);
}

}  // namespace
}  // namespace world_npc
