#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/random.h"
#include "tests/model/rig.h"

namespace world_npc::model {
namespace {

using testing::ElementsAre;

// Costs 120 tokens. A text_request reserves about 250, and 300 once this has reported more input than was estimated.
Answer hi() { return Answer::completion("Hi"); }

Request from(const std::string& resident) {
  Request request = text_request();
  request.resident = resident;
  return request;
}

struct Disk {
  Persist hook() {
    return [this](const std::vector<SpendRecord>& records, const std::function<void(bool)>& done) {
      const std::scoped_lock lock(mutex);
      for (const SpendRecord& record : records) rows[record.key] = record;
      done(true);
    };
  }
  std::vector<SpendRecord> read() {
    const std::scoped_lock lock(mutex);
    std::vector<SpendRecord> records;
    records.reserve(rows.size());
    for (const auto& [key, record] : rows) records.push_back(record);
    return records;
  }

  std::mutex mutex;
  std::map<std::string, SpendRecord> rows;
};

int answered_until_refused(Rig& rig, const Request& request, const char* refusal) {
  int answered = 0;
  std::string last;
  while (answered < 100 && (last = gist(rig.ask(request))) == "Hi") ++answered;
  EXPECT_EQ(last, refusal);
  return answered;
}

TEST(ModelBudget, EncountersStopFirstThenPlansThenSummariesThenDialogueUntilTheNextDay) {
  Rig rig(in_turn({hi()}), [](Options& options) { options.budget.daily_tokens = 2000; });
  EXPECT_EQ(rig.client->background_left(), 1000);
  EXPECT_EQ(answered_until_refused(rig, text_request(Purpose::encounter), "!budget"), 4);
  EXPECT_EQ(answered_until_refused(rig, text_request(Purpose::plan), "!budget"), 2);
  EXPECT_EQ(answered_until_refused(rig, text_request(Purpose::summary), "!budget"), 1);
  EXPECT_EQ(rig.client->background_left(), 160);
  EXPECT_EQ(answered_until_refused(rig, text_request(), "!budget"), 8);
  const Stats stats = rig.client->stats();
  EXPECT_EQ(stats.tokens_today, 1800);
  EXPECT_EQ(stats.tokens_today_by_purpose.at(Purpose::plan), 240);
  EXPECT_THAT(stats.last_error, testing::StartsWith("budget: "));

  rig.advance(kDayMs / 2 - 1);
  EXPECT_EQ(gist(rig.ask(text_request())), "!budget");
  rig.advance(1);
  EXPECT_EQ(gist(rig.ask(text_request(Purpose::encounter))), "Hi");
  EXPECT_EQ(rig.client->stats().tokens_today, 120);
}

TEST(ModelBudget, AResidentsCapOutlastsBeingForgotten) {
  Rig rig(in_turn({hi(), hi().held(), hi()}),
          [](Options& options) { options.budget = {.daily_tokens = 0, .resident_daily_tokens = 500}; });
  EXPECT_EQ(rig.client->background_left(), std::nullopt);
  rig.ask(from("ann"));
  const Pending pending = rig.submit(from("ann"));
  ASSERT_TRUE(rig.server.wait_for_calls(2));
  const Pending behind = rig.submit(from("ann"));
  EXPECT_EQ(gist(rig.ask(from("bob"))), "Hi");
  rig.client->forget_resident("ann", "");
  EXPECT_EQ(gist(rig.finish(pending)), "!cancelled");
  EXPECT_EQ(gist(rig.finish(behind)), "!cancelled");
  EXPECT_EQ(gist(rig.ask(from("ann"))), "!resident_budget");
}

TEST(ModelBudget, ARequestWaitsForOpenReservations) {
  Rig rig(in_turn({hi().held(), hi()}), [](Options& options) { options.budget = {500, 0, 0}; });
  rig.submit(text_request(Purpose::plan));
  const Pending second = rig.submit(text_request(Purpose::plan));
  ASSERT_TRUE(rig.server.wait_for_calls(1));
  rig.client->sync();
  EXPECT_EQ(rig.client->stats().queued, 1);
  rig.server.release();
  EXPECT_EQ(gist(rig.finish(second)), "Hi");
}

TEST(ModelBudget, NothingIsSentUntilItsReservationIsDurable) {
  std::vector<std::pair<std::vector<SpendRecord>, std::function<void(bool)>>> writes;
  Rig rig(in_turn({hi()}), [&](Options& options) {
    options.persist = [&](auto records, auto done) { writes.emplace_back(std::move(records), std::move(done)); };
  });
  const auto reserve = [&] {
    Pending pending = rig.submit(from("ann"));
    rig.client->sync();
    return pending;
  };
  const Pending sent = reserve();
  ASSERT_EQ(writes.size(), 1U);
  EXPECT_GT(writes[0].first.at(0).tokens, 200);
  EXPECT_EQ(rig.client->stats().calls, 0);
  std::exchange(writes[0].second, {})(true);
  EXPECT_EQ(gist(rig.finish(sent)), "Hi");
  const auto settled =
      ElementsAre(SpendRecord{kToday, "purpose:dialogue", 120}, SpendRecord{kToday, "resident:ann", 120});
  EXPECT_THAT(writes.back().first, settled);

  const Pending refused = reserve();
  std::exchange(writes.back().second, {})(false);
  EXPECT_EQ(gist(rig.finish(refused)), "!storage_failed");
  const Pending stuck = reserve();
  rig.advance(rig.options.dialogue_timeout_ms);
  EXPECT_EQ(gist(rig.finish(stuck)), "!storage_failed");
  EXPECT_THAT(writes.back().first, settled);
  EXPECT_EQ(rig.server.calls().size(), 1U);

  // A message that has spent nearly all its time waiting leaves a sound disk no time either.
  Request late = from("ann");
  late.waited_ms = rig.options.dialogue_timeout_ms - 1000;
  const Pending hurried = rig.submit(late);
  rig.client->sync();
  rig.advance(1000);
  EXPECT_EQ(gist(rig.finish(hurried)), "!timeout");

  rig.client.reset();
  writes.at(4).second(true);  // A late answer finds no client, and does no harm.
}

TEST(ModelBudget, ACallInFlightAtAKillStaysCounted) {
  Disk disk;
  Rig killed(in_turn({hi().held()}), [&](Options& options) { options.persist = disk.hook(); });
  killed.submit(text_request());
  ASSERT_TRUE(killed.server.wait_for_calls(1));
  Rig next(in_turn({hi()}), [&](Options& options) {
    options.budget.daily_tokens = 400;
    options.spent = disk.read();
    options.spent.push_back({kToday - 1, "purpose:plan", 9000});
  });
  EXPECT_THAT(next.client->stats().tokens_today, testing::AllOf(testing::Gt(200), testing::Lt(400)));
  EXPECT_EQ(gist(next.ask(text_request())), "!budget");
}

TEST(ModelBudget, TheCapHoldsOverARestartWhenTheServerBillsAllItMay) {
  for (const std::uint64_t seed : {1, 2, 3}) {
    Random bills{seed};
    Random purposes{seed + 100};
    std::atomic<std::int64_t> billed = 0;
    const auto meter = [&](const ModelCall& call) {
      if (bills.chance(0.1)) return Answer::error(503, "Busy");
      const int output = bills.between(150, static_cast<int>(call.body["max_tokens"].integer()));
      billed += 45 + output;
      return Answer::raw(200, fmt::format(R"({{"choices":[{{"message":{{"content":"Hi"}}}}],)"
                                          R"("usage":{{"prompt_tokens":45,"completion_tokens":{}}}}})",
                                          output));
    };
    Disk disk;
    for (const std::size_t requests : {30, 90}) {
      Rig rig(meter, [&](Options& options) {
        options.budget.daily_tokens = 12'000;
        options.spent = disk.read();
        options.persist = disk.hook();
      });
      std::vector<Pending> all(requests);
      for (Pending& one : all) one = rig.submit(text_request(purposes.chance(0.5) ? Purpose::dialogue : Purpose::plan));
      for (const Pending& one : all) rig.finish(one);
      EXPECT_EQ(rig.client->stats().tokens_today, billed);
    }
    EXPECT_LE(billed, 12'000);
    EXPECT_GT(billed, 11'700);
  }
}

TEST(ModelBudget, AServerThatBillsAboveTheEstimateRaisesLaterReservations) {
  const Answer costly = Answer::raw(
      200, R"({"choices":[{"message":{"content":"Hi"}}],"usage":{"prompt_tokens":600,"total_tokens":900}})");
  Rig rig(in_turn({costly}), [](Options& options) { options.budget.daily_tokens = 2500; });
  EXPECT_EQ(answered_until_refused(rig, text_request(), "!budget"), 2);
  EXPECT_EQ(rig.client->stats().tokens_today, 1800);
}

TEST(ModelBudget, ACallOverMidnightBelongsToTheDayItBegan) {
  Rig rig(in_turn({hi().held()}));
  rig.advance(kDayMs / 2 - 1);
  const Pending pending = rig.submit(text_request(Purpose::plan));
  ASSERT_TRUE(rig.server.wait_for_calls(1));
  rig.advance(2);
  rig.server.release();
  EXPECT_EQ(gist(rig.finish(pending)), "Hi");
  EXPECT_EQ(rig.client->background_left(), 1'000'000);
}

}  // namespace
}  // namespace world_npc::model
