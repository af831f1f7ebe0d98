#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "tests/model/rig.h"

namespace world_npc::model {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Answer said(std::string_view content, std::string_view finish = "stop") { return Answer::completion(content, finish); }
Answer choice(const std::string& members) { return Answer::raw(200, R"({"choices":[{)" + members + "}]}"); }
Answer pieces(std::vector<std::string> all, Answer::Ending ending = Answer::Ending::clean) {
  return {.pieces = std::move(all), .ending = ending};
}
std::string raw_delta(const std::string& source) {
  return R"(data: {"choices":[{"delta":{"content":")" + source + "\"}}]}\n\n";
}
const std::string kDone = "data: [DONE]\n\n";

TEST(ModelReplies, AreUsedOrRepairedInOneCall) {
  const struct {
    const char* why;
    bool plan;
    Answer answer;
    std::string expected;
  } cases[] = {
      {"blank lines and extra fields", false,
       pieces({"\n\r\n", "{\"x\":1,\n\n\"choices\":[{\"message\":{\"content\":\"Hi\"}}]}"}), "Hi"},
      {"keep-alive comments, then JSON", false, pieces({": keep-alive\n\n", said("Hi").pieces[0]}), "Hi"},
      {"null finish", false, choice(R"("message":{"content":"Hi"},"finish_reason":null)"), "Hi"},
      {"reasoning field", false, choice(R"("message":{"content":"Hi","reasoning_content":"hmm"})"), "Hi"},
      {"content in parts", false,
       choice(
           R"("message":{"content":[{"type":"text","text":"H"},{"type":"thinking","text":"hmm"},{"type":"text","text":"i"}]})"),
       "Hi"},
      {"null refusal, no tools", false, choice(R"("message":{"content":"Hi","refusal":null,"tool_calls":[]})"), "Hi"},
      {"a fence", true, said("```json\n{\"goal\":\"fish\"}\n```"), kGoal},
      {"prose, and a brace in a string", true, said(R"(Sure! {"goal":"a \" } b"} Enjoy.)"), R"({"goal":"a \" } b"})"},
      {"brackets in the prose", true, said(R"(For {name} [1] :{ see {"goal":"fish"} or {})"), kGoal},
      {"a bare array", true, said(R"([{"a":1},{"a":2}])"), R"([{"a":1},{"a":2}])"},
      {"a thought with JSON in it", true, said(R"(<think>try {"a longer one":12345}</think>{"goal":"fish"})"), kGoal},
      {"a thought with no opening", true, said(R"(hmm {"a longer one":12345}</think>{"goal":"fish"})"), kGoal},
      {"a less-than sign is no thought", false, said("1 < 2 <thin"), "1 < 2 <thin"},
      {"a trailing comma", true, said(R"({"goal":"fish",})"), kGoal},
      {"a raw line break in a string", true, said("{\"goal\":\"a\nb\"}"), R"({"goal":"a\nb"})"},
      {"whole JSON despite the limit", true, said(kGoal, "length"), kGoal},
      {"invalid UTF-8", false, choice("\"message\":{\"content\":\"a\xFF z\"}"), "a\uFFFD z"},
      {"a lone surrogate", false, choice(R"("message":{"content":"a\ud83d z\ud83d\udc33"})"), "a\uFFFD z\U0001F433"},
      {"an escaped backslash", false, said(R"(a\ud83d)"), R"(a\ud83d)"},
      {"a lone surrogate in the plan", true, said(R"({"goal":"\ud83d"})"), "{\"goal\":\"\uFFFD\"}"},
  };
  for (const auto& c : cases) {
    SCOPED_TRACE(c.why);
    Rig rig(in_turn({c.answer}));
    const Outcome outcome = rig.ask(c.plan ? plan_request() : text_request());
    EXPECT_EQ(gist(outcome), c.expected);
    EXPECT_EQ(outcome.cost.calls, 1);
    EXPECT_GT(outcome.cost.input_tokens, 0);
    EXPECT_GT(outcome.cost.output_tokens, 0);
  }
}

TEST(ModelReplies, AreRetriedAtMostTwice) {
  const struct {
    const char* why;
    Answer answer;
    const char* if_it_persists;
    bool raises_limit = false;
    int later_calls = 3;  // Fewer once the allowance for thinking has only one step left.
  } cases[] = {
      {"an unclosed thought", said("<think>well"), "!bad_reply", true, 2},
      {"all spent on reasoning", choice(R"("message":{"content":null},"finish_reason":"length")"), "!bad_reply", true,
       2},
      {"cut JSON", said(R"({"goal":"巡视码)", "length"), "!bad_reply", true},
      {"cut JSON with a whole part, said to stop", said(R"({"day":[{"goal":"fish"},{"go)"), "!bad_reply", true},
      {"broken JSON with a whole part", said(R"({day:[{"goal":"fish"}]})"), "!bad_reply"},
      {"empty content", said(""), "!bad_reply"},
      {"no choices", Answer::raw(200, R"({"choices":[]})"), "!bad_reply"},
      {"prose", said("I shall fish."), "!bad_reply"},
      {"a web page", Answer::raw(200, "<html>Welcome</html>"), "!bad_reply"},
      {"an error under 200", Answer::raw(200, R"({"error":{"code":502}})"), "!server_error"},
      {"finish error", said(kGoal, "error"), "!server_error"},
      {"finish aborted", said(kGoal, "aborted"), "!server_error"},
      {"a per-minute quota", Answer::error(429, "Allocated quota exceeded", "insufficient_quota"), "!rate_limited"},
      {"a rate limit that mentions billing", Answer::error(429, "check your plan and billing"), "!rate_limited"},
      {"a filter that is down", Answer::error(503, "The moderation service is unavailable"), "!server_error"},
      {"a draft amid prose that is cut off", said(R"(Maybe {"goal":"nap"}, or else)", "length"), "!bad_reply", true},
      {"a draft in a thought left open", said(R"([THINK]{"goal":"nap"})"), "!bad_reply", true, 2},
      {"a draft in what may be a thought", said(R"([thinking] {"goal":"nap"})"), "!bad_reply"},
      {"blanks up to the limit", said(std::string(200, '\n'), "length"), "!bad_reply"},
      {"loading", Answer::error(503, "Loading model"), "!server_error"},
      {"a proxy's page", Answer::raw(502, "<html>Bad gateway</html>"), "!server_error"},
      {"a dropped connection", pieces({R"({"choi)"}, Answer::Ending::dropped), "!unreachable"},
  };
  for (const auto& c : cases) {
    SCOPED_TRACE(c.why);
    Rig rig(in_turn({c.answer, said(kGoal), c.answer}));
    EXPECT_EQ(gist(rig.ask(plan_request())), kGoal);
    const auto calls = rig.server.calls();
    ASSERT_EQ(calls.size(), 2U);
    EXPECT_EQ(calls[1].body["max_tokens"].integer() > calls[0].body["max_tokens"].integer(), c.raises_limit);
    const Outcome outcome = rig.ask(plan_request());
    EXPECT_EQ(gist(outcome), c.if_it_persists);
    EXPECT_EQ(outcome.cost.calls, c.later_calls);
    EXPECT_EQ(rig.client->stats().failures, 1 + c.later_calls);
  }
}

TEST(ModelReplies, FailWithoutARetry) {
  const struct {
    Answer answer;
    const char* expected;
    bool pauses = false;
  } cases[] = {
      {choice(R"("message":{"content":null,"refusal":"No."})"), "!refused"},
      {said("Well", "content_filter"), "!refused"},
      {Answer::error(400, "Inappropriate content", "data_inspection_failed"), "!refused"},
      {Answer::error(403, "Your input was flagged by moderation"), "!refused"},
      {choice(R"("finish_reason":"content_filter: PROHIBITED_CONTENT")"), "!refused"},
      {said(kGoal, "SAFETY"), "!refused"},
      {said(kGoal, "sensitive"), "!refused"},
      {choice(R"("message":{"content":""},"finish_reason":"stop","native_finish_reason":"refusal")"), "!refused"},
      {Answer::error(400, "Content Exists Risk", "invalid_request_error"), "!refused"},
      {Answer::error(400, "Your prompt was flagged as potentially violating our usage policy"), "!refused"},
      {Answer::error(400, "The request was rejected because it was considered high risk"), "!refused"},
      {choice(R"("message":{"tool_calls":[{"id":"1"}]},"finish_reason":"tool_calls")"), "!bad_reply"},
      {Answer::raw(200, R"({"error":"Unexpected endpoint or method."})"), "!bad_endpoint"},
      {Answer::raw(301, "").with_header("Location", "/moved"), "!bad_endpoint"},
      {Answer::raw(404, "404 page not found"), "!bad_endpoint"},
      {Answer::raw(401, R"({"statusCode":401,"message":"Access denied"})"), "!unauthorized"},
      {Answer::error(403, "Forbidden"), "!unauthorized"},
      {Answer::raw(400, R"([{"error":{"code":400,"message":"API key not valid."}}])"), "!unauthorized"},
      {Answer::error(400, "Something else"), "!bad_request"},
      {Answer::error(402, "Pay up"), "!no_quota", true},
      {Answer::error(400, "You have reached your specified workspace API usage limits."), "!no_quota", true},
      {Answer::error(400, "Budget has been exceeded! Current cost: 5.1"), "!no_quota", true},
      {Answer::error(403, "Key limit exceeded (total limit)."), "!no_quota", true},
      {Answer::error(403, "The free tier is used up", "AllocationQuota.FreeTierOnly"), "!no_quota", true},
      {Answer::error(429, "Stopped", "enforced_spend_limit_reached"), "!no_quota", true},
      {Answer::error(404, "No endpoints found for this model."), "!bad_endpoint"},
      {Answer::error(400, "Access denied", "Arrearage"), "!no_quota", true},
      {Answer::error(429, "You exceeded your current quota", "insufficient_quota"), "!no_quota", true},
      {Answer::error(429, "Slow down").with_header("Retry-After", "3600"), "!rate_limited", true},
      {pieces({std::string(1 << 16, 'x')}, Answer::Ending::repeats_last_piece), "!bad_reply"},
      {pieces({Answer::delta(std::string(4000, 'x'))}, Answer::Ending::repeats_last_piece), "!bad_reply"},
  };
  for (const auto& c : cases) {
    SCOPED_TRACE(c.answer.pieces[0].substr(0, 100));
    Rig rig(in_turn({c.answer, said(kGoal)}));
    const Outcome outcome = rig.ask(plan_request());
    EXPECT_EQ(gist(outcome), c.expected);
    EXPECT_EQ(rig.server.calls().size(), 1U);
    EXPECT_THAT(rig.client->stats().last_error, HasSubstr(c.expected + 1));
    EXPECT_EQ(gist(rig.ask(plan_request())), c.pauses ? "!paused" : kGoal);
  }
}

TEST(ModelReplies, TextCutByTheLimitIsHandedOverAndMarked) {
  Rig rig(in_turn({said("Hello. I was go", "length")}));
  const Outcome outcome = rig.ask(text_request());
  EXPECT_EQ(gist(outcome), "Hello. I was go");
  EXPECT_TRUE(outcome.reply.value().cut);
}

TEST(ModelReplies, TextThatEndedAtATemplateTokenWasNotCut) {
  Rig rig(in_turn({said("Hello.<|im_end|>" + std::string(800, 'a'), "length")}));
  const Outcome outcome = rig.ask(text_request());
  EXPECT_EQ(gist(outcome), "Hello.");
  EXPECT_FALSE(outcome.reply.value().cut);
}

TEST(ModelStreams, ShowOnlyWholeCharactersAndNoThoughts) {
  const std::string hi = Answer::delta("Hi");
  const std::string whale = Answer::delta("鲸");
  const std::size_t inside = whale.find("鲸") + 1;
  const struct {
    const char* why;
    std::vector<std::string> rest;  // Follows "Hi", with a stop after the first of them.
    std::string expected;
  } cases[] = {
      {"comments, CRLF and no space",
       {": ping\r\n\r", "\ndata:{\"choices\":[{\"delta\":{\"content\":\"!\"}}]}\r\n\r\n", kDone},
       "Hi!"},
      {"CR alone, and two data lines",
       {"data: {\"choices\":\r", "data: [{\"delta\":{\"content\":\"!\"}}]}\r\r", kDone},
       "Hi!"},
      {"chunks without text",
       {"data: {\"choices\":[]}\n\ndata: {\"choices\":[{}]}\n\n",
        "data: {\"choices\":[{\"delta\":{\"content\":null,\"reasoning\":\"hmm\"}}]}\n\n", Answer::delta("!"), kDone},
       "Hi!"},
      {"a character split between writes", {whale.substr(0, inside), whale.substr(inside), kDone}, "Hi鲸"},
      {"a character split between events", {raw_delta("\xE9"), raw_delta("\xB2\xB8"), kDone}, "Hi鲸"},
      {"a character in three events",
       {raw_delta("\xF0"), raw_delta("\x9F\x90"), raw_delta("\xB3!"), kDone},
       "Hi\U0001F433!"},
      {"a private-use character", {Answer::delta("\U0010F000"), kDone}, "Hi\U0010F000"},
      {"a surrogate pair split", {raw_delta("\\ud83d"), raw_delta("\\udc33"), kDone}, "Hi\U0001F433"},
      {"a tag split", {Answer::delta("<thi"), Answer::delta("nk>hmm</th"), Answer::delta("ink>!"), kDone}, "Hi!"},
      {"a finish and no end marker", {": ping\n\n", R"(data: {"choices":[{"finish_reason":"stop"}]})"}, "Hi"},
  };
  for (const auto& c : cases) {
    SCOPED_TRACE(c.why);
    Answer answer = pieces(c.rest).held(1);
    answer.pieces[0].insert(0, hi);
    Screen screen;
    Rig rig(in_turn({answer}));
    const Pending pending = rig.submit(screen.request());
    rig.until([&] { return screen.deltas > 0; });
    rig.server.release();
    const Outcome outcome = rig.finish(pending);
    EXPECT_EQ(gist(outcome), c.expected);
    EXPECT_EQ(screen.ever, c.expected);
    EXPECT_FALSE(outcome.reply.value().incomplete);
    EXPECT_TRUE(rig.server.calls()[0].body["stream_options"]["include_usage"].boolean());
  }
}

TEST(ModelStreams, ABrokenOneIsRetriedOnlyIfNothingWasShown) {
  const std::string begun = Answer::delta("Well,");
  for (const Answer& broken : {pieces({begun}), pieces({begun}, Answer::Ending::dropped),
                               pieces({begun, "data: {\"error\":{\"message\":\"oops\"}}\n\n", kDone})}) {
    for (const bool shows : {false, true}) {
      Screen screen;
      Rig rig(in_turn({broken, Answer::stream({"Hel", "lo."})}));
      const Outcome outcome = rig.ask(screen.request(shows));
      EXPECT_EQ(gist(outcome), shows ? "Well," : "Hello.");
      EXPECT_EQ(screen.text, gist(outcome));
      EXPECT_EQ(outcome.reply.value().incomplete, shows);
      EXPECT_EQ(outcome.cost.calls, shows ? 1 : 2);
    }
  }
}

TEST(ModelStreams, ALineUnderWayEndsAtTheDeadline) {
  Screen screen;
  Rig rig(in_turn({Answer::stream({"Well,", " then."}).held(1)}));
  const Pending pending = rig.submit(screen.request());
  rig.until([&] { return screen.deltas > 0; });
  rig.advance(rig.options.dialogue_timeout_ms);
  EXPECT_EQ(gist(rig.finish(pending)), "Well,");
  EXPECT_TRUE(pending.get().reply.value().incomplete);
}

TEST(ModelStreams, PlainJsonServesAsTheReplyOrItsError) {
  Screen screen;
  Rig rig(in_turn({said("Hi"), Answer::raw(200, R"({"error":{"code":401}})")}));
  EXPECT_EQ(gist(rig.ask(screen.request())), "Hi");
  EXPECT_EQ(gist(rig.ask(screen.request())), "!unauthorized");
  EXPECT_EQ(screen.ever, "Hi");
}

TEST(ModelStreams, TextIsHeldOnceAModelIsKnownToThinkWithoutAnOpeningTag) {
  Screen screen;
  Rig rig(in_turn({said("hmm</think>Hi"), Answer::stream({"hmm", "</think>", "Hi"}).held(1)}));
  EXPECT_EQ(gist(rig.ask(text_request())), "Hi");
  const Pending pending = rig.submit(screen.request());
  ASSERT_TRUE(rig.server.wait_for_calls(2));
  for (int turn = 0; turn < 200; ++turn) rig.client->sync();
  rig.server.release();
  EXPECT_EQ(gist(rig.finish(pending)), "Hi");
  EXPECT_EQ(screen.ever, "Hi");
  EXPECT_THAT(rig.client->stats().downgrades, ElementsAre(HasSubstr("opening tag")));
}

TEST(ModelCheck, AFaultIsNamedToTheModelOnce) {
  Request request = plan_request();
  request.check = [](const Completion& reply) -> std::optional<std::string> {
    if (reply.json["goal"].text() == "fish") return std::nullopt;
    return "There is no place called Moon.";
  };
  const std::string moon = R"({"goal":"Moon"})";
  const std::string long_moon = R"({"goal":"Moon","note":")" + std::string(5000, '7') + "\"}";
  Rig rig(in_turn({said(moon), said(kGoal), said(long_moon)}));
  EXPECT_EQ(gist(rig.ask(request)), kGoal);
  const Json again = rig.server.calls().at(1).body["messages"];
  EXPECT_EQ(again.at(2)["content"].text(), moon);
  EXPECT_THAT(again.at(3)["content"].string(), HasSubstr("no place called Moon"));

  const Outcome outcome = rig.ask(request);
  EXPECT_EQ(gist(outcome), "!bad_reply");
  EXPECT_EQ(outcome.cost.calls, 2);
  EXPECT_THAT(outcome.reply.error().message, HasSubstr("no place called Moon"));
  // The faulty reply would not fit the context.
  EXPECT_THAT(rig.server.calls().at(3).prompt(), testing::AllOf(HasSubstr("called Moon"), Not(HasSubstr("777"))));
}

Request allowing_text(Request request) {
  request.schema = kSchema;
  request.allows_text = true;
  return request;
}

TEST(ModelAllowsText, TheSchemaIsSentAndAnyTextIsHandedOver) {
  const struct {
    Answer answer;
    const char* text;
    bool cut = false;
    bool incomplete = false;
  } cases[] = {
      {Answer::stream({"<think>hm</think>{\"say\":", "\"Hi\"}"}), R"({"say":"Hi"})"},
      {Answer::stream({"Just ", "words."}), "Just words."},
      {said(R"({"say":"Hi. I wa)", "length"), R"({"say":"Hi. I wa)", true},
      {pieces({Answer::delta(R"({"say":"Well,)")}), R"({"say":"Well,)", false, true},
  };
  for (const auto& c : cases) {
    SCOPED_TRACE(c.text);
    Screen screen;
    Rig rig(in_turn({c.answer}));
    const Completion reply = rig.ask(allowing_text(screen.request())).reply.value();
    EXPECT_EQ(reply.text, c.text);
    EXPECT_EQ(screen.ever, c.text);
    EXPECT_FALSE(reply.json.exists());
    EXPECT_EQ(reply.cut, c.cut);
    EXPECT_EQ(reply.incomplete, c.incomplete);
    EXPECT_EQ(rig.server.calls().at(0).body["response_format"]["json_schema"]["schema"].dump(), kSchema);
  }
}

TEST(ModelCheck, AFaultyReplyThatWasCutGetsMoreRoomAndNoBlame) {
  Request request = allowing_text(text_request());
  request.check = [](const Completion& reply) {
    return reply.cut ? std::optional<std::string>("No say.") : std::nullopt;
  };
  Rig rig(in_turn({said(R"({"emotion":"hap)", "length"), said("Hi")}));
  EXPECT_EQ(gist(rig.ask(request)), "Hi");
  const auto calls = rig.server.calls();
  EXPECT_GT(calls.at(1).body["max_tokens"].integer(), calls.at(0).body["max_tokens"].integer());
  EXPECT_EQ(calls.at(1).prompt(), calls.at(0).prompt());
}

TEST(ModelStreams, ARefusalAfterShownTextIsStillARefusal) {
  for (const char* last : {R"({"choices":[{"finish_reason":"content_filter: SAFETY"}]})",
                           R"({"error":{"code":"data_inspection_failed"}})"}) {
    Screen screen;
    Rig rig(in_turn({pieces({Answer::delta("Well,"), fmt::format("data: {}\n\n", last)})}));
    EXPECT_EQ(gist(rig.ask(allowing_text(screen.request()))), "!refused");
  }
}

TEST(ModelPrivacy, NoMessageHoldsTheKeyOrAResidentsWords) {
  for (const int status : {200, 400, 401, 404, 429, 500}) {
    for (const Purpose purpose : kPurposes) {
      SCOPED_TRACE(fmt::format("{} {}", status, name(purpose)));
      const auto echo = [&](const ModelCall& call) {
        return Answer::error(status, call.prompt() + call.headers.at("api-key") + std::string(195, '.') + kKey);
      };
      Rig rig(echo, [](Options& options) { options.extra_headers = R"({"api-key":"azure-secret"})"; });
      std::string told;
      for (int asked = 0; asked < 4; ++asked) {  // The last may be told why the client has paused.
        told += rig.ask(text_request(purpose, "my divorce")).reply.error().message + rig.client->stats().last_error;
      }
      EXPECT_THAT(told, Not(testing::ContainsRegex("sk-|azure-secret|\n")));
      const bool hidden = purpose == Purpose::dialogue || purpose == Purpose::summary || status == 401;
      EXPECT_EQ(told.find("divorce") == std::string::npos, hidden) << told;
    }
  }
}

}  // namespace
}  // namespace world_npc::model
