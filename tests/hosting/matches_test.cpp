#include "hosting/matches/matches.h"

#include <future>
#include <thread>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "hosting/host.h"
#include "hosting/matches/records.h"
#include "storage/sqlite/store.h"
#include "tests/support/full_disk.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/towns.h"

namespace world_npc::matches {
namespace {

using testing::ElementsAre;

const Name kFight{Kind::director, "m"};
const Name kSiege{Kind::waves, "m"};
constexpr std::string_view kField = R"({"population": ["a"], "spawnPoints": [[40, 0, 0]]})";
constexpr std::string_view kSecond = R"({"dt": 1, "players": [{"id": "p", "position": [0, 0, 0]}]})";

Json json(std::string_view text) { return Json::parse(text).value(); }

template <class Value>
std::string_view code_of(const Answer<Value>& answer) {
  return answer ? "ok" : answer.error().code.name;
}

// The clock moves, and matches are saved, only when the test says so.
class StoredMatches : public testing::Test {
 protected:
  void start() {
    matches.reset();
    matches = std::move(Matches::open(options, store.get()).value());
  }

  std::vector<Record> records() {
    std::vector<Record> found;
    EXPECT_TRUE(
        store->run([&](storage::Tables& tables) { found = tables.records_of(kRecordOwner); }, storage::Access::read));
    return found;
  }

  void write(const std::vector<Record>& records) {
    const auto put = [&](storage::Tables& tables) {
      for (const Record& record : records) tables.put_record(record);
    };
    EXPECT_TRUE(store->run(put, storage::Access::write));
  }

  // Leaves the store with only what had reached it.
  void crash_and_start() {
    const std::vector<Record> before = records();
    matches.reset();
    write(before);
    start();
  }

  Json tick() { return json(matches->tick(kFight, json(kSecond)).value()); }
  double time() { return json(matches->state(kFight).value())["time"].number(); }

  ScratchFolder folder;
  std::int64_t now_ms = 1'800'000'000'000;
  Options options{.idle_ms = 1000, .utc_ms = [this] { return now_ms; }};
  ThreadPool workers{1};
  std::unique_ptr<storage::Store> store =
      std::move(storage::sqlite::open_store(folder.path() / "state.db", "w", workers).value());
  std::unique_ptr<Matches> matches;
};

TEST_F(StoredMatches, OnlyATickOrAPutKeepsAMatchAlive) {
  start();
  for (const Name& name : {kFight, kSiege}) ASSERT_TRUE(matches->put(name, json(kField)));
  now_ms += 999;
  tick();
  EXPECT_EQ(code_of(matches->state(kSiege)), "ok");
  now_ms += 1;
  EXPECT_EQ(code_of(matches->state(kSiege)), "not_found");
  start();
  now_ms += 998;
  EXPECT_EQ(time(), 1);
  now_ms += 1;
  matches->save();
  EXPECT_THAT(records(), testing::IsEmpty());
}

TEST_F(StoredMatches, ACrashLosesOnlyUnsavedTicksAndRepeatsNoOrderId) {
  start();
  ASSERT_TRUE(matches->put(kFight, json(kField)));
  std::set<std::string> orders;
  const auto order = [&] {
    for (const Json& spawn : tick()["spawns"]) EXPECT_TRUE(orders.insert(spawn["orderId"].string()).second);
  };
  order();
  matches->save();
  start();
  for (int crash = 0; crash < 3; ++crash) {
    order();
    crash_and_start();
    EXPECT_EQ(time(), 1);
  }
  ASSERT_TRUE(matches->put(kFight, json(kField)));
  order();
  EXPECT_EQ(orders.size(), 3U + 3 * 2 + 3);
}

TEST_F(StoredMatches, OnAFullDiskTicksGoOnAndAPutOrDeleteChangesNothing) {
  start();
  ASSERT_TRUE(matches->put(kFight, json(kField)));
  std::vector<std::string_view> codes;
  {
    const FullDisk full;
    tick();
    matches->save();
    codes = {code_of(matches->put(kFight, {})), code_of(matches->put(kSiege, {})), code_of(matches->remove(kFight)),
             code_of(matches->state(kSiege))};
  }
  EXPECT_THAT(codes, ElementsAre("storage_failed", "storage_failed", "storage_failed", "not_found"));
  ASSERT_TRUE(store->run({}, storage::Access::probe));
  matches->save();
  crash_and_start();
  EXPECT_EQ(time(), 1);
}

TEST_F(StoredMatches, TheirNumberAndTotalSizeAreBounded) {
  options.max_matches = 2;
  options.max_setup_bytes = 1000;
  start();
  EXPECT_EQ(code_of(matches->put({Kind::waves, "bad"}, json(R"({"players": -1})"))), "invalid_request");
  EXPECT_EQ(code_of(matches->put(kFight, {})), "ok");
  EXPECT_EQ(code_of(matches->put({Kind::director, "too much"}, {})), "overloaded");
  EXPECT_EQ(code_of(matches->put(kSiege, {})), "ok");
  EXPECT_THAT(matches->put({Kind::waves, "third"}, {}).error().message, testing::HasSubstr("MAX_MATCHES"));
  EXPECT_EQ(code_of(matches->put(kFight, {})), "ok");
  EXPECT_EQ(code_of(matches->remove(kFight)), "ok");
  EXPECT_EQ(code_of(matches->put({Kind::director, "too much"}, {})), "ok");
}

TEST_F(StoredMatches, TheFirstFormatOpensAndALaterOneIsLeftAlone) {
  const std::string owner(kRecordOwner);
  const Record later{"waves_setup", "m", R"({"format": 2})", owner};
  write({{"director_setup", "m",
          R"({"format": 1, "rules": {"peakPerPlayer": 4}, "population": ["a", "b"], "spawnPoints": [[40, 0, 0]]})",
          owner},
         {"director_progress", "m",
          R"({"format": 1, "usedAt": 1800000000000, "closed": true, "time": 7, "phase": "sustain", "phaseSeconds": 1,
              "enemies": 0, "spawned": 3, "orders": {"first": 1, "next": 4, "pending": [[3, 7]], "ownEnemies": []},
              "players": [{"id": "p", "stress": 0.58, "travel": 2, "reported": {"health": 1, "position": [3, 0, 0]},
                           "atLastTick": {"health": 1, "position": [3, 0, 0]}}], "answers": {"r": "{}"}})",
          owner},
         later});
  start();
  EXPECT_EQ(matches->tick(kFight, json(R"({"requestId": "r"})")), "{}");
  const Json next = tick();
  EXPECT_NEAR(next["stress"].number(), 0.5, 1e-9);
  EXPECT_EQ(std::pair(next["travel"].integer(), next["spawns"].size()), std::pair(5L, 3UL));
  EXPECT_EQ(next["spawns"].at(0).dump(), R"({"orderId":"4","kind":"b","position":[40,0,0]})");
  EXPECT_EQ(code_of(matches->state(kSiege)), "not_found");
  matches.reset();
  EXPECT_THAT(records(), testing::Contains(later));
}

TEST_F(StoredMatches, CallsFromManyThreadsLeaveTheStoreInStep) {
  start();
  ASSERT_TRUE(matches->put(kFight, json(kField)));
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      for (int round = 0; round < 25; ++round) {
        EXPECT_TRUE(matches->put(kSiege, {}));
        EXPECT_TRUE(matches->tick(kFight, json(fmt::format(R"({{"dt": 1, "requestId": {}}})", round))));
        (void)matches->tick(kSiege, json(R"({"dt": 1})"));
        matches->save();
        (void)matches->remove(kSiege);
      }
    });
  }
  threads.clear();
  start();
  EXPECT_EQ(time(), 25);
  EXPECT_EQ(records().size(), 2U);
}

TEST(MatchesInATown, ATickIsAnsweredWhileTheTownIsBusy) {
  const ScratchFolder folder;
  const auto town = hosting::Host::open({.town = hamlet(), .state_file = folder.path() / "state.db"}).value();
  ASSERT_TRUE(town->matches().use().value()->put(kFight, json(kField)));
  std::future<bool> ticked;
  const auto locked = town->world().lock();
  ticked = std::async(std::launch::async,
                      [&] { return town->matches().use().value()->tick(kFight, json(kSecond)).has_value(); });
  ASSERT_EQ(ticked.wait_for(std::chrono::minutes(1)), std::future_status::ready);
  EXPECT_TRUE(ticked.get());
}

TEST(MatchesInATown, AFailedWriteOfTheirsMakesAQuietTownProbeTheDisk) {
  const ScratchFolder folder;
  std::atomic<std::int64_t> now_ms = 1'800'000'000'000;
  const auto clock = [&] { return now_ms.load(); };
  const auto town = hosting::Host::open({.town = hamlet(),
                                         .settings = {{.time_scale = 0}},
                                         .state_file = folder.path() / "state.db",
                                         .clock = {clock, clock}})
                        .value();
  const auto settle = [&] {
    (void)town->world().town();
    town->world().wait_until_idle();
  };
  settle();
  bool was_stored = true;
  {
    const FullDisk full;
    was_stored = town->matches().use().value()->put(kFight, {}).has_value();
  }
  EXPECT_FALSE(was_stored);
  for (int second = 0; second < 2; ++second) {
    now_ms += 1000;
    settle();
  }
  EXPECT_EQ(code_of(town->matches().use().value()->put(kFight, {})), "ok");
}

}  // namespace
}  // namespace world_npc::matches
