#include <gmock/gmock.h>

#include "base/random.h"
#include "tests/service/model_rig.h"

namespace world_npc {
namespace {

using testing::Each;
using testing::Ge;
using testing::Le;
using testing::Pair;

constexpr std::int64_t kMinute = kMsPerMinute;
constexpr std::int64_t kTimeoutMs = 15'000;

ModelRig::Server steady(std::size_t slots, std::int64_t message_ms, std::int64_t background_ms) {
  return {slots, [=](const std::string& purpose) { return purpose == "dialogue" ? message_ms : background_ms; }};
}

// More messages than the model can answer, in a town whose plans are still being made.
struct Rush : ModelRig {
  explicit Rush(Server server, int npcs = 200)
      : ModelRig(crowd(npcs), "2026-03-05T03:00", std::move(server),
                 {.daily_token_budget = 0, .resident_daily_tokens = 0}) {}

  // The players speak in turn, evenly spread, each once in `period_ms`.
  void talk(int players, std::int64_t period_ms, std::int64_t for_ms, const std::function<std::string(int)>& npc_of) {
    for (int turn = 0; turn < players * for_ms / period_ms; ++turn) {
      say("u" + std::to_string(turn % players), npc_of(turn));
      run_for(period_ms / players, 125);
    }
  }
  void talk(int players, std::int64_t period_ms, std::int64_t for_ms) {
    talk(players, period_ms, for_ms, [](int) { return "npc_cy"; });
  }

  [[nodiscard]] double count(const std::function<bool(const Message&)>& test) const {
    return static_cast<double>(std::ranges::count_if(messages, test));
  }

  [[nodiscard]] std::map<std::string, int> replies_by_player() const {
    std::map<std::string, int> replies;
    for (const Message& message : messages) replies[message.user_id] += message.outcome == "model" ? 1 : 0;
    return replies;
  }

  // `capacity` is how many messages the server could have answered so far.
  void expect_it_coped(double capacity) {
    const double replies = count([](const Message& m) { return m.outcome == "model"; });
    EXPECT_GE(replies / capacity, 0.85);
    run_for(kTimeoutMs, 125);
    int calls = abandoned;
    for (const auto& [purpose, made] : answered) calls += made;
    EXPECT_LT(abandoned, 0.05 * calls);
    const double stock = count([](const Message& m) { return m.outcome != "model"; });
    EXPECT_GE(count([](const Message& m) { return m.outcome == "overloaded" && m.took_ms == 0; }) / stock, 0.9);
    for (const Message& message : messages) {
      ASSERT_THAT(message.outcome, testing::AnyOf("model", "overloaded", "timeout"));
      ASSERT_LE(message.took_ms, kTimeoutMs + 125);
    }
  }
};

TEST(BusyModel, FiveHundredPlayersKeepItFullAndTakeTurns) {
  Rush rush(steady(4, 2000, 2000));
  rush.talk(500, kMinute, 6 * kMinute);
  EXPECT_GE(rush.answered["plan"], 15);
  rush.expect_it_coped(6 * 120);
  EXPECT_EQ(rush.count([](const auto& m) { return m.outcome != "model" && m.took_ms > 0; }), 0);
  EXPECT_THAT(rush.replies_by_player(), Each(Pair(testing::_, testing::AllOf(Ge(1), Le(2)))));
}

TEST(BusyModel, FourPlayersAtTheAllowedRateKeepItFull) {
  for (const int npcs_each : {1, 10}) {
    SCOPED_TRACE(npcs_each);
    Rush rush(steady(4, 2000, 2000));
    rush.talk(4, 1000, 3 * kMinute, [&](int turn) { return "npc_" + std::to_string(turn % (4 * npcs_each)); });
    EXPECT_GE(rush.answered["plan"] + rush.answered["summary"], 10);
    rush.expect_it_coped(3 * 120);
    EXPECT_THAT(rush.replies_by_player(), Each(Pair(testing::_, Ge(3 * 120 / 4 * 2 / 3))));
  }
}

TEST(BusyModel, ThoseWhoSpeakSeldomAreAnsweredAmongThoseWhoNeverStop) {
  Rush rush(steady(4, 2000, 2000));
  for (int round = 0; round < 20; ++round) {
    rush.talk(4, 1000, 6000, [&](int turn) { return "npc_" + std::to_string(24 * (round % 2) + turn); });
    rush.say("quiet" + std::to_string(round % 4), "npc_cy");
  }
  rush.run_for(kTimeoutMs, 125);
  EXPECT_GE(rush.count([](const auto& m) { return m.user_id.starts_with("quiet") && m.outcome == "model"; }), 19);
}

TEST(BusyModel, RepliesThatVaryInLengthWasteLittle) {
  Random dice{7};
  const auto takes_ms = [&](const std::string& purpose) {
    return purpose == "dialogue" ? 125 * dice.between(4, 28) : 10'000;
  };
  Rush rush({4, takes_ms});
  rush.talk(500, kMinute, 5 * kMinute);
  EXPECT_GE(rush.answered["plan"], 6);
  rush.expect_it_coped(5 * 120);
}

TEST(BusyModel, AServerWithFewerSlotsThanTheConcurrencyIsNotBuried) {
  for (const auto& [slots, message_ms] : {std::pair(1, 2000), {1, 5000}, {2, 6000}}) {
    SCOPED_TRACE(message_ms);
    Rush rush(steady(slots, message_ms, 5000));
    rush.talk(60, kMinute, 20 * kMinute);
    EXPECT_GE(rush.answered["plan"], 3);
    rush.expect_it_coped(20.0 * kMinute * slots / message_ms);
  }
}

TEST(BusyModel, ASlowServerWithEnoughSlotsKeepsThemAll) {
  Rush rush(steady(4, 10'000, 10'000));
  rush.talk(120, kMinute, 10 * kMinute);
  rush.expect_it_coped(10 * 24);
  EXPECT_THAT(rush.replies_by_player(), Each(Pair(testing::_, Le(4))));
}

TEST(BusyModel, SlowRepliesAmongQuickOnesAreNotTakenForQueueing) {
  Random dice{7};
  Rush rush({4, [&](const std::string&) { return 1000 * dice.between(2, 10); }}, 0);
  rush.talk(120, kMinute, 10 * kMinute);
  rush.expect_it_coped(10 * 40);
}

TEST(BusyModel, ABurstThatFitsIsAnsweredWholeEvenAfterAHang) {
  std::int64_t message_ms = 60'000;
  Rush rush({4, [&](const std::string& purpose) { return purpose == "dialogue" ? message_ms : 0; }}, 0);
  rush.talk(1, 20'000, 20'000);
  message_ms = 2000;
  rush.talk(1, 5000, 10'000);
  rush.messages.clear();
  for (int player = 0; player < 24; ++player) rush.say("v" + std::to_string(player), "npc_cy");
  rush.run_for(kTimeoutMs, 125);
  EXPECT_THAT(rush.replies_by_player(), Each(Pair(testing::_, 1)));
}

}  // namespace
}  // namespace world_npc
