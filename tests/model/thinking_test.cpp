#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/json_writer.h"
#include "base/text.h"
#include "tests/model/rig.h"

namespace world_npc::model {
namespace {

using testing::Contains;
using testing::HasSubstr;

const std::string kLine = "The ferry leaves at noon, so do not be late.";

std::int64_t limit_of(const ModelCall& call) { return call.body["max_tokens"].integer(); }

std::string words(std::int64_t tokens) {
  std::string text;
  for (; tokens > 0; --tokens) text += "well ";
  return text;
}

std::string reasoning_delta(std::int64_t tokens) {
  return R"(data: {"choices":[{"delta":{"reasoning_content":")" + words(tokens) + "\"}}]}\n\n";
}

// Thinks for `tokens`, then writes as much of its answer as the limit leaves room for, at a token a byte.
struct Thinker {
  enum class Shown { by_count, by_bill, by_total, in_field, in_tags };

  Answer operator()(const ModelCall& call) const {
    const Json limit = call.body[bound_by];
    const std::int64_t room = limit.exists() ? limit.integer() : INT32_MAX;
    const std::int64_t thought = std::min(tokens, room);
    const std::string whole = call.purpose == "plan" ? kGoal : kLine;
    std::string text = whole.substr(0, room - thought);
    const char* finish = text == whole ? "stop" : "length";
    const std::int64_t output = thought + std::ssize(text);
    *billed += 40 + output;
    if (shown == Shown::in_tags) text = "<think>" + words(thought) + (text.empty() ? "" : "</think>" + text);

    const bool streams = call.body["stream"].boolean();
    JsonWriter out;
    out.begin_object().key("choices").begin_array().begin_object().field("finish_reason", finish);
    out.key(streams ? "delta" : "message").begin_object().field("content", streams ? "" : text);
    if (shown == Shown::in_field) out.field("reasoning_content", words(thought));
    out.end_object().end_object().end_array().key("usage").begin_object().field("prompt_tokens", 40);
    out.field("completion_tokens", shown == Shown::by_total ? output - thought : output);
    out.field("total_tokens", 40 + output);
    if (shown == Shown::by_count) {
      out.key("completion_tokens_details").begin_object().field("reasoning_tokens", thought).end_object();
    }
    const std::string body = out.end_object().end_object().take();
    return streams ? Answer{.pieces = {Answer::delta(text), "data: " + body + "\n\n"}} : Answer::raw(200, body);
  }

  std::int64_t tokens = 0;
  Shown shown = Shown::by_count;
  const char* bound_by = "max_tokens";
  std::shared_ptr<std::atomic<std::int64_t>> billed = std::make_shared<std::atomic<std::int64_t>>();
};

using Shown = Thinker::Shown;
constexpr Shown kWaysShown[] = {Shown::by_count, Shown::by_bill, Shown::by_total, Shown::in_field, Shown::in_tags};

TEST(ModelThinking, AStubIsNeverTheReply) {
  for (const Shown shown : kWaysShown) {
    SCOPED_TRACE(static_cast<int>(shown));
    Rig rig(Thinker{190, shown});
    const Outcome first = rig.ask(text_request());
    EXPECT_EQ(gist(first), kLine);
    EXPECT_EQ(first.cost.calls, 2);
    EXPECT_GE(first.cost.thinking_tokens, 2 * 190);
    EXPECT_EQ(rig.ask(text_request()).cost.calls, 1);
    EXPECT_EQ(rig.ask(text_request(Purpose::summary)).cost.calls, 1);
    EXPECT_THAT(rig.client->stats().downgrades, testing::ElementsAre(HasSubstr("the model thinks")));
  }
}

TEST(ModelThinking, AStubThatWasShownIsReplaced) {
  Screen screen;
  Rig rig([](const ModelCall& call) { return Thinker{190}(call).held(1); });
  const Pending pending = rig.submit(screen.request());
  for (const int deltas : {1, 2}) {
    rig.until([&] { return screen.deltas == deltas; });
    rig.server.release();
  }
  EXPECT_EQ(gist(rig.finish(pending)), kLine);
  EXPECT_EQ(screen.ever, "The ferry" + kLine);
  EXPECT_EQ(screen.text, kLine);
}

TEST(ModelThinking, AThoughtThatFittedStillRaisesTheLimit) {
  Rig rig([](const ModelCall& call) { return Thinker{call.index == 0 ? 120 : 600}(call); });
  for (int asked = 0; asked < 2; ++asked) EXPECT_EQ(rig.ask(text_request()).cost.calls, 1);
}

TEST(ModelThinking, LongThoughtsCostOneCallOnceKnownAndLeaveThePromptWhole) {
  for (const auto& [tokens, calls] : {std::pair{2500, 2}, {8000, 3}, {16'000, 3}}) {
    for (const Shown shown : kWaysShown) {
      SCOPED_TRACE(fmt::format("{} {}", tokens, static_cast<int>(shown)));
      Rig rig(Thinker{tokens, shown});
      for (const int expected : {calls, 1}) {
        const Outcome outcome = rig.ask(filling_the_context());
        EXPECT_EQ(gist(outcome), kGoal);
        EXPECT_EQ(outcome.cost.calls, expected);
      }
      EXPECT_EQ(rig.server.calls().back().prompt(), rig.server.calls().front().prompt());
      EXPECT_LE(limit_of(rig.server.calls().back()), 2 * tokens + 300);
    }
  }
}

TEST(ModelThinking, EachPurposeReservesForItsOwnThoughts) {
  Rig rig([](const ModelCall& call) { return Thinker{call.purpose == "plan" ? 8000 : 100}(call); });
  rig.ask(plan_request());
  for (int asked = 0; asked < 2; ++asked) rig.ask(text_request());
  EXPECT_EQ(limit_of(rig.server.calls().back()), 200 + 1024);
  EXPECT_EQ(rig.ask(plan_request()).cost.calls, 1);
}

TEST(ModelThinking, ASmallBudgetGetsASmallerAllowanceWhileThatIsOfUse) {
  Rig rig([](const ModelCall& call) { return Thinker{call.purpose == "plan" ? 8000 : 2000}(call); },
          [](Options& options) { options.budget.resident_daily_tokens = 6000; });
  rig.ask(plan_request());
  Request request = text_request();
  request.resident = "ann";
  for (const std::string& expected : {kLine, kLine, std::string("!resident_budget")}) {
    EXPECT_EQ(gist(rig.ask(request)), expected);
  }
}

TEST(ModelThinking, AnEndlessThoughtIsNamedAsTheCause) {
  Rig rig(Thinker{100'000});
  for (const int calls : {3, 1}) {
    const Outcome outcome = rig.ask(plan_request());
    EXPECT_EQ(outcome.cost.calls, calls);
    EXPECT_TRUE(outcome.reply.error().by_thinking);
    EXPECT_THAT(outcome.reply.error().message, HasSubstr("16584 tokens on thinking"));
  }
}

TEST(ModelThinking, StaysWithinWhatTheServerSaysItHas) {
  const struct {
    const char* objection;
    bool counts_prompt;
  } cases[] = {{"This model's maximum context length is 8192 tokens", true},
               {"Range of max_tokens should be [1, 8192]", false},
               {"max_tokens is too large: 16584. This model supports at most 8192 completion tokens", false}};
  for (const auto& c : cases) {
    SCOPED_TRACE(c.objection);
    Rig rig([&](const ModelCall& call) {
      const bool fits = limit_of(call) + (c.counts_prompt ? estimate_tokens(call.prompt()) : 0) <= 8192;
      return fits ? Thinker{c.counts_prompt ? 4000 : 6000}(call) : Answer::error(400, c.objection);
    });
    for (int asked = 0; asked < 2; ++asked) EXPECT_EQ(gist(rig.ask(filling_the_context())), kGoal);
    EXPECT_EQ(rig.ask(filling_the_context()).cost.calls, 1);
    EXPECT_THAT(rig.client->stats().downgrades, Contains(HasSubstr("8192 tokens")));
  }
}

TEST(ModelThinking, ABackgroundCallIsGivenTimeForItsThought) {
  Rig rig([](const ModelCall& call) { return call.index == 0 ? Thinker{2500}(call) : Thinker{2500}(call).held(); });
  const Pending pending = rig.submit(plan_request());
  ASSERT_TRUE(rig.server.wait_for_calls(2));
  rig.advance(179'999);
  EXPECT_FALSE(is_ready(pending));
  rig.advance(1);
  EXPECT_EQ(gist(rig.finish(pending)), "!timeout");
  EXPECT_TRUE(pending.get().reply.error().by_thinking);
}

TEST(ModelThinking, TheCeilingHoldsWhereOnlyTheNewerLimitBoundsThinking) {
  for (const std::int64_t tokens : {1500, 30'000}) {
    const Thinker qwen{tokens, Shown::in_field, "max_completion_tokens"};
    Rig rig(qwen, [](Options& options) { options.budget = {20'000, 0, 0}; });
    std::vector<Pending> all(30);
    for (Pending& one : all) one = rig.submit(plan_request());
    for (const Pending& one : all) rig.finish(one);
    EXPECT_EQ(gist(all.front().get()) == kGoal, tokens == 1500);
    EXPECT_EQ(rig.client->stats().tokens_today, *qwen.billed);
    EXPECT_LE(*qwen.billed, 20'000);
  }
}

TEST(ModelThinking, AModelThatKeepsToNoLimitIsStreamedAndStopped) {
  for (const bool refuses_the_limit : {false, true}) {
    Rig rig([&](const ModelCall& call) {
      if (refuses_the_limit && call.index == 0) {
        return Answer::error(400, "max_completion_tokens [200] must be greater than thinking_budget [32768]");
      }
      if (!call.body["stream"].boolean()) return Thinker{700, Shown::in_field, "nothing"}(call);
      return Answer{.pieces = {reasoning_delta(limit_of(call) + 1), Answer::delta(kGoal)}}.held(1);
    });
    if (!refuses_the_limit) rig.ask(plan_request());
    const Outcome outcome = rig.ask(plan_request());
    EXPECT_TRUE(outcome.reply.error().by_thinking);
    std::int64_t seen = 0;
    for (const ModelCall& call : rig.server.calls()) seen += call.body["stream"].boolean() ? limit_of(call) + 1 : 0;
    EXPECT_GE(outcome.cost.output_tokens, seen);
    EXPECT_THAT(rig.client->stats().downgrades, Contains(HasSubstr("streamed and stopped")));
  }
}

TEST(ModelThinking, ACallThatEndsBadlyIsChargedWhatWasSeen) {
  enum class End { dropped, closed, timed_out, cancelled };
  for (const End end : {End::dropped, End::closed, End::timed_out, End::cancelled}) {
    SCOPED_TRACE(static_cast<int>(end));
    // The usage comes early and is stale, and the text is far past the limit of 200.
    Answer answer{.pieces = {R"(data: {"usage":{"prompt_tokens":40,"completion_tokens":1}})"
                             "\n\n" +
                                 reasoning_delta(150) + Answer::delta(words(850)),
                             ": ping\n\n"},
                  .ending = end == End::dropped ? Answer::Ending::dropped : Answer::Ending::clean};
    Screen screen;
    Rig rig(in_turn({answer.held(1)}));
    const Pending pending = rig.submit(screen.request());
    rig.until([&] { return screen.deltas > 0; });
    if (end == End::timed_out) {
      rig.advance(rig.options.dialogue_timeout_ms);
    } else if (end == End::cancelled) {
      rig.client->cancel(rig.last_ticket);
    } else {
      rig.server.release();
    }
    EXPECT_GE(rig.finish(pending).cost.output_tokens, 1000);
    EXPECT_GE(rig.client->stats().tokens_today, 1040);
  }
}

TEST(ModelThinking, AnErrorForASpentLimitCostsThatLimit) {
  for (const char* error : {R"({"message":"Could not finish because max_tokens or model output limit was reached"})",
                            R"({"message":"Failed","failed_generation":"max completion tokens reached before"})"}) {
    Rig rig(in_turn({Answer::raw(400, fmt::format(R"({{"error":{}}})", error)), Answer::completion(kGoal)}));
    EXPECT_EQ(rig.ask(plan_request()).cost.output_tokens, 200 + 20);
  }
}

}  // namespace
}  // namespace world_npc::model
