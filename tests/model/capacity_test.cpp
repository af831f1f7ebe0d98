#include "model/capacity.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/model/rig.h"

namespace world_npc::model {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// A server that answers only the calls that the test releases.
struct Held : Rig {
  explicit Held(const std::function<void(Options&)>& adjust = {})
      : Rig(in_turn({Answer::completion("Hi").held()}), adjust) {}

  // Submits a request, and waits until the server has had this many calls in all.
  Pending send(Purpose purpose, std::size_t calls) {
    Pending pending = submit(text_request(purpose));
    client->sync();
    EXPECT_TRUE(server.wait_for_calls(calls));
    return pending;
  }

  std::vector<Pending> send_three_plans() {
    return {send(Purpose::plan, 1), send(Purpose::plan, 2), send(Purpose::plan, 3)};
  }

  std::string answer(std::size_t index, const Pending& pending) {
    EXPECT_TRUE(server.wait_for_calls(index + 1));
    server.release(index);
    return gist(finish(pending));
  }

  [[nodiscard]] int in_flight() const { return client->stats().in_flight; }
};

TEST(ModelCapacity, AMessageKeptWaitingStopsThePlansWhichAreAskedForAgain) {
  Held rig;
  const auto plans = rig.send_three_plans();
  const Pending message = rig.send(Purpose::dialogue, 4);
  rig.advance(4999);
  EXPECT_EQ(rig.in_flight(), 4);
  rig.advance(1);
  EXPECT_EQ(rig.in_flight(), 1);
  EXPECT_EQ(rig.answer(3, message), "Hi");
  for (std::size_t at = 0; at < 3; ++at) {
    EXPECT_EQ(rig.in_flight(), 1);
    EXPECT_EQ(rig.answer(4 + at, plans[at]), "Hi");
  }
  const Stats stats = rig.client->stats();
  EXPECT_EQ(stats.failures, 0);
  EXPECT_EQ(stats.last_error, "");
  EXPECT_THAT(stats.downgrades, ElementsAre(HasSubstr("one call at a time")));
}

TEST(ModelCapacity, AnswersThatComeInTurnShowOneSlotBeforeAnyMessage) {
  Held rig;
  const auto plans = rig.send_three_plans();
  for (std::size_t at = 0; at < 3; ++at) {
    rig.advance(10'000);
    rig.answer(at, plans[at]);
  }
  const Pending plan = rig.send(Purpose::plan, 4);
  rig.send(Purpose::plan, 4);
  EXPECT_EQ(rig.in_flight(), 1);
  // More often than a request may be retried.
  for (std::size_t calls = 5; calls < 15; calls += 2) {
    const Pending message = rig.send(Purpose::dialogue, calls);
    EXPECT_EQ(rig.in_flight(), 1);
    EXPECT_EQ(rig.answer(calls - 1, message), "Hi");
    ASSERT_TRUE(rig.server.wait_for_calls(calls + 1));
  }
  EXPECT_EQ(rig.answer(13, plan), "Hi");

  rig.advance(900'000);
  for (int asked = 0; asked < 3; ++asked) rig.send(Purpose::plan, 15);
  EXPECT_EQ(rig.in_flight(), 3);
}

TEST(ModelCapacity, WithAConcurrencyOfOneAMessageStillGetsThrough) {
  Held rig([](Options& options) { options.concurrency = 1; });
  const Pending plan = rig.send(Purpose::plan, 1);
  const Pending message = rig.send(Purpose::dialogue, 1);
  rig.advance(5000);
  EXPECT_EQ(rig.answer(1, message), "Hi");
  EXPECT_EQ(rig.answer(2, plan), "Hi");
}

TEST(ModelCapacity, AServerThatHasAnsweredOutOfTurnKeepsItsPlansUnderASlowMessage) {
  Held rig;
  rig.send_three_plans();
  rig.advance(1000);
  rig.answer(3, rig.send(Purpose::dialogue, 4));
  rig.advance(1000);
  const Pending slow = rig.send(Purpose::dialogue, 5);
  rig.advance(14'000);
  EXPECT_EQ(rig.in_flight(), 4);
  EXPECT_EQ(rig.answer(4, slow), "Hi");
  EXPECT_THAT(rig.client->stats().downgrades, IsEmpty());

  // A message that times out there shows that the slots, though several, are too few.
  const Pending starved = rig.send(Purpose::dialogue, 6);
  rig.advance(15'000);
  EXPECT_EQ(gist(rig.finish(starved)), "!timeout");
  EXPECT_THAT(rig.client->stats().downgrades, ElementsAre(HasSubstr("3 slots")));
}

TEST(ModelCapacity, AMessageWhoseReplyIsUnderWayStopsNothing) {
  Screen screen;
  Held rig;
  rig.send_three_plans();
  rig.server.set_handler(in_turn({Answer::stream({"Well,", " then."}).held(1)}));
  rig.submit(screen.request());
  rig.until([&] { return screen.deltas > 0; });
  rig.advance(14'000);
  EXPECT_EQ(rig.in_flight(), 4);
}

TEST(ModelCapacity, AnswersThatComeTogetherOrAtOddTimesShowNothing) {
  for (const auto& took_ms : {std::array{10'000, 11'000, 14'000}, {10, 20, 30}, {10, 20, 9000}}) {
    Capacity capacity(false, 5000);
    for (int ahead = 0; ahead < 3; ++ahead) capacity.answered(Purpose::plan, took_ms[ahead], ahead);
    EXPECT_EQ(capacity.slots(), std::nullopt) << took_ms[2];
  }
}

TEST(ModelCapacity, TimeoutsNeverMakeAHostedServiceGiveUpPaidWork) {
  for (const bool hosted : {false, true}) {
    Capacity capacity(hosted, 5000);
    EXPECT_EQ(capacity.may_have_one_slot(), !hosted);
    for (const int ahead : {3, 2, 1, 0}) capacity.starved(ahead);
    EXPECT_EQ(capacity.slots(), hosted ? 2 : 1);
  }
}

}  // namespace
}  // namespace world_npc::model
