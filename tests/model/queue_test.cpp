#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/model/rig.h"

namespace world_npc::model {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Answer hi() { return Answer::completion("Hi"); }
Request background() { return text_request(Purpose::plan); }
void one_slot(Options& options) { options.concurrency = 1; }

TEST(ModelQueue, TheMostUrgentGoesFirst) {
  Rig rig(in_turn({hi().held(), hi()}), one_slot);
  rig.submit(background());
  ASSERT_TRUE(rig.server.wait_for_calls(1));
  const Pending last = rig.submit(text_request(Purpose::encounter));
  for (const Purpose each : {Purpose::summary, Purpose::replan, Purpose::plan, Purpose::dialogue}) {
    rig.submit(text_request(each));
  }
  EXPECT_EQ(rig.client->stats().queued, 5);
  rig.client->sync();
  rig.server.release();
  rig.finish(last);
  std::vector<std::string> order;
  for (const ModelCall& call : rig.server.calls()) order.push_back(call.purpose);
  EXPECT_THAT(order, ElementsAre("plan", "dialogue", "replan", "plan", "summary", "encounter"));
  EXPECT_EQ(rig.server.peak_concurrency(), 1);
}

TEST(ModelQueue, BackgroundWorkLeavesTheLastSlotToDialogue) {
  Rig rig(in_turn({hi().held()}));
  for (int plans = 0; plans < 6; ++plans) rig.submit(background());
  rig.client->sync();
  EXPECT_EQ(rig.client->stats().in_flight, 3);
  ASSERT_TRUE(rig.server.wait_for_calls(3));
  rig.submit(text_request());
  rig.submit(text_request());
  rig.client->sync();
  EXPECT_EQ(rig.client->stats().in_flight, 4);
  ASSERT_TRUE(rig.server.wait_for_calls(4));
  EXPECT_EQ(rig.server.calls()[3].purpose, "dialogue");
}

TEST(ModelQueue, AFullQueueShedsTheLeastUrgent) {
  Rig rig(in_turn({hi().held(), hi()}), [](Options& options) {
    options.concurrency = 1;
    options.queue_limit = 1;
  });
  rig.submit(background());
  ASSERT_TRUE(rig.server.wait_for_calls(1));
  const Pending encounter = rig.submit(text_request(Purpose::encounter));
  EXPECT_FALSE(rig.client->accepts_work());
  const Pending dialogue = rig.submit(text_request());
  EXPECT_EQ(gist(rig.finish(encounter)), "!overloaded");
  rig.server.release();
  EXPECT_EQ(gist(rig.finish(dialogue)), "Hi");
  EXPECT_TRUE(rig.client->accepts_work());
}

TEST(ModelDeadlines, OnlyDialogueRunsOutOfTimeInTheQueue) {
  Rig rig(in_turn({hi().held(), hi().held(), hi()}), one_slot);
  const Pending messages[] = {rig.submit(text_request()), rig.submit(text_request())};
  rig.submit(background());
  const Pending plan = rig.submit(background());
  ASSERT_TRUE(rig.server.wait_for_calls(1));
  rig.advance(14'999);
  EXPECT_FALSE(is_ready(messages[1]));
  rig.advance(1);
  EXPECT_EQ(gist(rig.finish(messages[1])), "!timeout");
  EXPECT_EQ(messages[1].get().cost.calls, 0);
  ASSERT_TRUE(rig.server.wait_for_calls(2));
  rig.advance(50'000);
  rig.server.release();
  EXPECT_EQ(gist(rig.finish(plan)), "Hi");
  EXPECT_EQ(plan.get().cost.elapsed_ms, 65'000);
}

TEST(ModelDeadlines, CallsQueuedInASingleSlotServerSurvive) {
  Rig rig(in_turn({hi().held()}));
  std::vector<Pending> plans;
  for (std::size_t sent = 1; sent <= 3; ++sent) {
    plans.push_back(rig.submit(background()));
    ASSERT_TRUE(rig.server.wait_for_calls(sent));
  }
  for (std::size_t index = 0; index < 3; ++index) {
    rig.advance(50'000);
    rig.server.release(index);
    EXPECT_EQ(gist(rig.finish(plans[index])), "Hi");
  }
}

TEST(ModelDeadlines, SilenceAndKeepAlivesEndAtTheTimeout) {
  const Answer pings{.pieces = {": ping\n\n"}, .ending = Answer::Ending::repeats_last_piece};
  for (const Answer& answer : {hi().held(), pings}) {
    Rig rig(in_turn({answer}));
    const Pending plan = rig.submit(background());
    ASSERT_TRUE(rig.server.wait_for_calls(1));
    rig.advance(59'999);
    EXPECT_FALSE(is_ready(plan));
    rig.advance(1);
    EXPECT_EQ(gist(rig.finish(plan)), "!timeout");
    EXPECT_TRUE(plan.get().reply.error().server_away());
    EXPECT_EQ(plan.get().cost.output_tokens, 200);
  }
}

TEST(ModelRateLimits, HoldEveryCallForAsLongAsTheServerAsks) {
  const Answer limited = Answer::error(429, "Slow down");
  const struct {
    Answer answer;
    std::int64_t wait_ms;
  } cases[] = {
      {limited.with_header("Retry-After", "2"), 2000},
      {limited.with_header("retry-after", "0.25"), 250},
      {limited.with_header("Retry-After", "Fri, 04 Oct 2024 12:00:07 GMT"), 7000},
      {limited.with_header("Retry-After", "9").with_header("retry-after-ms", "1500"), 1500},
      {limited.with_header("Retry-After", "soon"), 500},
      {limited.with_header("Retry-After", "-3"), 500},
      {limited, 500},
  };
  for (const auto& c : cases) {
    SCOPED_TRACE(c.wait_ms);
    Rig rig(in_turn({c.answer, hi()}));
    const Pending first = rig.submit(background());
    rig.until([&] { return rig.client->stats().failures == 1; });
    const Pending other = rig.submit(text_request());
    rig.advance(c.wait_ms - 1);
    EXPECT_EQ(rig.client->stats().calls, 1);
    rig.advance(251);
    EXPECT_EQ(rig.client->stats().calls, 3);
    EXPECT_EQ(gist(rig.finish(first)), "Hi");
    EXPECT_EQ(gist(rig.finish(other)), "Hi");
  }
}

TEST(ModelRateLimits, DialogueDoesNotWaitForARetryThatWouldComeTooLate) {
  Rig rig(in_turn({Answer::error(429, "Slow down").with_header("Retry-After", "30")}));
  EXPECT_EQ(gist(rig.ask(text_request())), "!rate_limited");
  EXPECT_EQ(gist(rig.ask(text_request())), "!rate_limited");
  EXPECT_EQ(rig.now_ms, 0);
  EXPECT_EQ(rig.server.calls().size(), 1U);
}

TEST(ModelPauses, AFailingServerIsNotBuriedInRetries) {
  for (const int status : {429, 503, 401}) {
    Rig rig(in_turn({Answer::error(status, "No")}));
    std::vector<Pending> plans(50);
    for (Pending& plan : plans) plan = rig.submit(background());
    for (const Pending& plan : plans) EXPECT_TRUE(rig.finish(plan).reply.error().server_away());
    EXPECT_LE(rig.server.calls().size(), 15U);
    EXPECT_TRUE(rig.client->stats().paused);
  }
}

TEST(ModelPauses, OneProbeAtGrowingIntervalsFindsTheServerAgain) {
  Rig rig(in_turn({hi().held(), hi()}));
  rig.server.stop();
  for (int asked = 0; asked < 3; ++asked) EXPECT_EQ(gist(rig.ask(background())), "!unreachable");
  EXPECT_THAT(rig.ask(text_request()).reply.error().message, HasSubstr("paused because the connection"));
  EXPECT_EQ(rig.client->stats().tokens_today, 0);
  for (const std::int64_t pause_ms : {5000, 10'000, 20'000}) {
    rig.advance(pause_ms - 1);
    EXPECT_FALSE(rig.client->accepts_work());
    rig.advance(1);
    EXPECT_TRUE(rig.client->accepts_work());
    EXPECT_EQ(rig.ask(background()).cost.calls, 1);
  }

  rig.server.restart();
  rig.advance(40'000);
  const Pending probe = rig.submit(background());
  EXPECT_FALSE(rig.client->accepts_work());
  EXPECT_EQ(gist(rig.ask(background())), "!paused");
  ASSERT_TRUE(rig.server.wait_for_calls(1));
  EXPECT_FALSE(rig.client->accepts_work());
  rig.server.release();
  EXPECT_EQ(gist(rig.finish(probe)), "Hi");
  EXPECT_TRUE(rig.client->accepts_work());
  EXPECT_FALSE(rig.client->stats().paused);
}

TEST(ModelPauses, ALongRetryAfterIsHonouredAndACancelledProbeIsReplaced) {
  Rig rig(in_turn({Answer::error(429, "No").with_header("Retry-After", "3600"), hi().held(), hi()}));
  rig.ask(background());
  rig.advance(3'599'999);
  EXPECT_FALSE(rig.client->accepts_work());
  rig.advance(1);
  const Pending probe = rig.submit(background());
  ASSERT_TRUE(rig.server.wait_for_calls(2));
  rig.client->cancel(rig.last_ticket);
  EXPECT_EQ(gist(rig.finish(probe)), "!cancelled");
  EXPECT_TRUE(rig.client->accepts_work());
  EXPECT_EQ(gist(rig.ask(background())), "Hi");
}

TEST(ModelPauses, ASpendLimitEndsWhenItIsLifted) {
  Rig rig(in_turn({Answer::error(400, "You have reached your specified API usage limits."), hi()}));
  EXPECT_TRUE(rig.ask(background()).reply.error().server_away());
  EXPECT_FALSE(rig.client->accepts_work());
  rig.advance(60'000);
  EXPECT_TRUE(rig.client->accepts_work());
  EXPECT_EQ(gist(rig.ask(background())), "Hi");
  EXPECT_FALSE(rig.client->stats().paused);
}

TEST(ModelClient, DestructionAnswersEveryRequestOnce) {
  Rig rig(in_turn({hi().held()}), one_slot);
  const Pending all[] = {rig.submit(text_request()), rig.submit(background())};
  ASSERT_TRUE(rig.server.wait_for_calls(1));
  rig.client.reset();
  for (const Pending& pending : all) {
    ASSERT_TRUE(is_ready(pending));
    EXPECT_EQ(gist(pending.get()), "!cancelled");
  }
}

TEST(ModelClient, ACallbackMaySubmitAndTheRealClockWorks) {
  std::promise<Outcome> second;
  Rig rig(in_turn({hi(), Answer::error(503, "Loading"), hi()}), [](Options& options) {
    options.clock = {};
    options.first_retry_ms = 1;
  });
  rig.client->submit(background(), [&](const Outcome&) {
    EXPECT_EQ(rig.client->stats().tokens_today, 120);
    rig.client->submit(background(), [&](Outcome outcome) { second.set_value(std::move(outcome)); });
  });
  EXPECT_EQ(gist(second.get_future().get()), "Hi");
}

}  // namespace
}  // namespace world_npc::model
