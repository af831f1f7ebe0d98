#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/text.h"
#include "tests/model/rig.h"

namespace world_npc::model {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

std::string roles(const ModelCall& call) {
  std::string initials;
  for (const Json& message : call.body["messages"]) initials += message["role"].text().front();
  return initials;
}

TEST(ModelRequests, CarryWhatTheOptionsSay) {
  Rig rig(in_turn({Answer::completion(kGoal)}), [](Options& options) {
    options.url = " " + options.url + "/?api-version=1\n";
    options.api_key += "\r\n";
    options.dialogue_model = "chatty";
    options.extra_body = R"({"top_k": 40, "temperature": 0.2})";
    options.extra_headers = R"({"X-Title": "Harbor"})";
  });
  rig.ask(plan_request());
  rig.ask(text_request());
  const auto calls = rig.server.calls();
  ASSERT_EQ(calls.size(), 2U);
  EXPECT_EQ(calls[0].target, "/v1/chat/completions?api-version=1");
  EXPECT_EQ(calls[0].headers.at("authorization"), std::string("Bearer ") + kKey);
  EXPECT_EQ(calls[0].headers.at("x-title"), "Harbor");
  EXPECT_EQ(calls[0].purpose, "plan");
  EXPECT_EQ(
      calls[0].body.dump(),
      R"({"model":"small","messages":[{"role":"system","content":"You are Mira."},{"role":"user","content":)"
      R"("Plan your day.\n\nReply with one JSON object."}],"max_tokens":200,"max_completion_tokens":200,)"
      R"("response_format":{"type":"json_schema","json_schema":{"name":"plan","strict":true,"schema":{"type":"object",)"
      R"("minProperties":1}}},"top_k":40,"temperature":0.2})");
  EXPECT_EQ(calls[1].purpose, "dialogue");
  EXPECT_EQ(calls[1].body["model"].text(), "chatty");
  EXPECT_EQ(rig.client->stats().totals.at({Purpose::dialogue, "chatty"}).output, 20);
}

TEST(ModelRequests, BadOptionsAreRefusedByName) {
  const struct {
    void (*spoil)(Options&);
    const char* expected;
  } cases[] = {
      {[](Options& o) { o.url = "127.0.0.1:8080/secret"; }, "http://"},
      {[](Options& o) { o.url = "ftp://127.0.0.1/secret"; }, "http://"},
      {[](Options& o) { o.model = " "; }, "name is empty"},
      {[](Options& o) { o.api_key = "secret\nX: y"; }, "API key"},
      {[](Options& o) { o.concurrency = 0; }, "concurrency"},
      {[](Options& o) { o.context_tokens = 10; }, "context"},
      {[](Options& o) { o.timeout_ms = 0; }, "timeout"},
      {[](Options& o) { o.budget.dialogue_share = 1.5; }, "share"},
      {[](Options& o) { o.extra_body = "[1]"; }, "extra body must be a JSON object"},
      {[](Options& o) { o.extra_body = R"({"max_tokens":9})"; }, "may not set \"max_tokens\""},
      {[](Options& o) { o.extra_body = R"({"n_predict":-1})"; }, "may not set \"n_predict\""},
      {[](Options& o) { o.extra_body = R"({"Max_Tokens":9000})"; }, "may not set \"Max_Tokens\""},
      {[](Options& o) { o.extra_body = R"({"n_cmpl":4})"; }, "may not set \"n_cmpl\""},
      {[](Options& o) { o.extra_body = R"({"best_of":4})"; }, "may not set \"best_of\""},
      {[](Options& o) { o.extra_body = R"({"options":{"num_predict":-1}})"; }, "may not set \"num_predict\""},
      {[](Options& o) { o.extra_body = R"({"generationConfig":{"maxOutputTokens":9}})"; }, "maxOutputTokens"},
      {[](Options& o) { o.extra_headers = R"({"a":"secret)"; }, "extra headers, column"},
      {[](Options& o) { o.extra_headers = R"({"a":"secret\r\nb: c"})"; }, "one line"},
  };
  for (const auto& c : cases) {
    Options options{.url = "http://127.0.0.1:8080/v1", .model = "small"};
    c.spoil(options);
    const auto client = Client::create(options);
    ASSERT_FALSE(client) << c.expected;
    EXPECT_THAT(client.error(), testing::AllOf(HasSubstr(c.expected), Not(HasSubstr("secret"))));
  }
}

TEST(ModelRequests, TurnsAlternateAndTheOldestGoFirst) {
  Rig rig(in_turn({Answer::completion("Hi")}));
  Request request = text_request();
  request.messages = {{Role::system, "Persona"},
                      {Role::assistant, "Hail"},
                      {Role::system, "Memory"},
                      {Role::user, "One"},
                      {Role::user, "Two"}};
  rig.ask(request);
  EXPECT_EQ(roles(rig.server.calls().at(0)), "suau");

  request.messages = {{Role::system, "Persona"}};
  for (const char digit : {'1', '2', '3'}) {
    request.messages.push_back({Role::user, std::string(1500, digit)});
    request.messages.push_back({Role::assistant, "I see."});
  }
  request.messages.push_back({Role::user, "Well?"});
  rig.ask(request);
  EXPECT_EQ(roles(rig.server.calls().at(1)), "suauau");
  EXPECT_THAT(rig.server.calls().at(1).prompt(), testing::StartsWith("Persona\n222"));

  const Outcome outcome = rig.ask(text_request(Purpose::dialogue, std::string(5000, '7')));
  EXPECT_EQ(gist(outcome), "!too_long");
  EXPECT_EQ(outcome.cost.calls, 0);
}

TEST(ModelDowngrades, AreFoundAndRemembered) {
  const struct {
    const char* offending;  // The server objects to a body that has this, or with "!" to one that lacks it.
    Answer objection;
    int calls;
    const char* then_sent;
    const char* reported;
    bool streams = false;
  } cases[] = {
      {"minProperties", Answer::error(400, "Invalid schema: 'minProperties' is not permitted"), 2,
       R"("schema":{"type":"object"})", "plainer"},
      {"json_schema", Answer::error(422, "This response_format type is unavailable now"), 3, "json_object",
       "object mode"},
      {"json_schema", Answer::error(500, "Failed to parse grammar"), 3, "json_object", "object mode"},
      {"response_format", Answer::raw(400, R"({"error":"'response_format' is not supported"})"), 4, "JSON",
       "only the prompt"},
      {"max_tokens", Answer::raw(400, R"({"error":{"message":"Unsupported parameter","param":"max_tokens"}})"), 2,
       R"("max_completion_tokens":200)", "max_completion_tokens"},
      {"top_k", Answer::raw(400, R"([{"error":{"message":"Unknown name \"top_k\""}}])"), 2, "temperature", "top_k"},
      {"temperature", Answer::error(400, "Unsupported value: 'temperature' does not support 0.7"), 2, "top_k",
       "temperature"},
      {"stream_options", Answer::error(400, "Unknown name \"stream_options\""), 2, R"("stream":true)", "stream_options",
       true},
      {"stream", Answer::error(400, "You must be verified to stream this model"), 2, "top_k", "arrive whole", true},
      {"!enable_thinking", Answer::error(400, "parameter.enable_thinking must be set to false for non-streaming calls"),
       2, R"("enable_thinking":false)", "thinking"},
      {"!stream", Answer::error(400, "This model only support stream mode"), 2, R"("stream":true)", "streamed"},
      {"system", Answer::error(500, "Conversation roles must alternate user/assistant"), 2,
       R"("user","content":"You are Mira.\n\nPlan)", "folded"},
      {R"(!"max_tokens":4296)", Answer::completion("<think>well", "length"), 2, "json_schema", "4096 more"},
      {R"(!"max_tokens":4296)",
       Answer::error(400, "Could not finish the message because max_tokens or model output limit was reached."), 2,
       "json_schema", "4096 more"},
      {R"("max_tokens":200,"max_c)",
       Answer::error(400, "Setting 'max_tokens' and 'max_completion_tokens' at the same time is not supported."), 2,
       R"("max_completion_tokens":200)", "only as max_completion_tokens"},
      {"max_completion", Answer::raw(422, R"({"detail":[{"type":"extra_forbidden","loc":["max_completion_tokens"]}]})"),
       2, R"("max_tokens":200)", "only as max_tokens"},
      {"max_completion", Answer::error(400, "Unknown field max_completion_tokens; did you mean max_tokens?"), 3,
       R"("max_tokens":200)", "only as max_tokens"},
      {"max_completion", Answer::error(400, "Invalid parameters"), 2, R"("max_tokens":200)", "only as max_tokens"},
  };
  for (const auto& c : cases) {
    SCOPED_TRACE(c.reported);
    const auto picky = [&](const ModelCall& call) {
      const bool must_have = c.offending[0] == '!';
      const bool has = call.body.dump().find(c.offending + (must_have ? 1 : 0)) != std::string::npos;
      if (has != must_have) return c.objection;
      return call.body["stream"].boolean() ? Answer::stream({kGoal}) : Answer::completion(kGoal);
    };
    Rig rig(picky, [](Options& options) { options.extra_body = R"({"top_k":40})"; });
    Request request = plan_request();
    request.plain_schema = R"({"type":"object"})";
    if (c.streams) request.on_delta = [](std::string_view, std::string_view) { return false; };
    const Outcome first = rig.ask(request);
    EXPECT_EQ(gist(first), kGoal);
    EXPECT_EQ(first.cost.calls, c.calls);
    EXPECT_EQ(rig.ask(request).cost.calls, 1);
    EXPECT_THAT(rig.server.calls().back().body.dump(), HasSubstr(c.then_sent));
    EXPECT_THAT(rig.client->stats().downgrades, ElementsAre(HasSubstr(c.reported)));
  }
}

TEST(ModelDowngrades, RequestsThatFailTogetherTakeOneStep) {
  const Answer objection = Answer::error(400, "response_format json_schema is unavailable").held();
  Rig rig(in_turn({objection, objection, objection, Answer::completion(kGoal)}));
  const Pending all[] = {rig.submit(plan_request()), rig.submit(plan_request()), rig.submit(plan_request())};
  ASSERT_TRUE(rig.server.wait_for_calls(3));
  rig.server.release();
  for (const Pending& pending : all) EXPECT_EQ(gist(rig.finish(pending)), kGoal);
  EXPECT_THAT(rig.client->stats().downgrades, ElementsAre(HasSubstr("object mode")));
}

TEST(ModelDowngrades, BelongToOneModelAndRunOut) {
  Rig rig(in_turn({Answer::error(400, "bad response_format")}), [](Options& options) { options.dialogue_model = "b"; });
  const Outcome outcome = rig.ask(plan_request());
  EXPECT_EQ(gist(outcome), "!bad_request");
  EXPECT_EQ(outcome.cost.calls, 3);
  Request other = plan_request();
  other.purpose = Purpose::dialogue;
  EXPECT_EQ(rig.ask(other).cost.calls, 3);
}

TEST(ModelDowngrades, ARefusedSchemaIsLostOnlyToCallsOfItsKind) {
  Rig rig([](const ModelCall& call) {
    const bool refused = call.body["response_format"].exists() && call.body["stream"].boolean();
    return refused ? Answer::error(400, "response_format does not support streaming") : Answer::completion(kGoal);
  });
  Request whole = plan_request();
  whole.purpose = Purpose::dialogue;
  whole.allows_text = true;
  Request streamed = whole;
  streamed.on_delta = [](std::string_view, std::string_view) { return true; };
  EXPECT_EQ(gist(rig.ask(streamed)), kGoal);
  EXPECT_TRUE(rig.server.calls().back().body["stream"].boolean());
  for (const Request& other : {whole, plan_request()}) {
    EXPECT_EQ(rig.ask(other).cost.calls, 1);
    EXPECT_EQ(rig.server.calls().back().body["response_format"]["type"].text(), "json_schema");
  }
  EXPECT_THAT(rig.client->stats().downgrades, ElementsAre(HasSubstr("streamed dialogue")));
}

TEST(ModelDowngrades, ARouterThatNamesNoFieldLosesThemOneByOne) {
  const struct {
    const char* offending;
    bool keeps_temperature;
    const char* format;
  } cases[] = {{"max_completion_tokens", true, "json_schema"},
               {"temperature", false, "json_schema"},
               {"json_schema", false, "json_object"}};
  for (const auto& c : cases) {
    SCOPED_TRACE(c.offending);
    const auto router = [&](const ModelCall& call) {
      if (call.body.dump().find(c.offending) == std::string::npos) return Answer::completion(kGoal);
      return Answer::error(404, "No endpoints found that can handle the requested parameters.");
    };
    Rig rig(router, [](Options& options) { options.extra_body = R"({"provider":{"require_parameters":true}})"; });
    EXPECT_EQ(gist(rig.ask(plan_request())), kGoal);
    EXPECT_EQ(rig.ask(plan_request()).cost.calls, 1);
    const Json body = rig.server.calls().back().body;
    EXPECT_EQ(body["temperature"].exists(), c.keeps_temperature);
    EXPECT_EQ(body["response_format"]["type"].text(), c.format);
    EXPECT_TRUE(body["provider"]["require_parameters"].boolean());
  }
}

TEST(ModelDowngrades, AContextThatOtherCallsFilledShrinksNoPrompt) {
  Rig rig(in_turn({Answer::error(500, "Context size has been exceeded."), Answer::completion(kGoal)}));
  EXPECT_EQ(gist(rig.ask(filling_the_context())), kGoal);
  rig.ask(filling_the_context());
  const auto calls = rig.server.calls();
  for (const ModelCall& call : calls) EXPECT_EQ(call.prompt().size(), calls[0].prompt().size());
  EXPECT_THAT(rig.client->stats().downgrades, testing::IsEmpty());
}

TEST(ModelDowngrades, AGuessedContextLapses) {
  Rig rig(in_turn({Answer::error(400, "The prompt is too long"), Answer::completion(kGoal)}));
  const auto next_prompt_size = [&] {
    rig.ask(filling_the_context());
    return rig.server.calls().back().prompt().size();
  };
  const std::size_t shrunk = next_prompt_size();
  const std::size_t whole = rig.server.calls().at(0).prompt().size();
  EXPECT_LT(shrunk, whole);
  rig.advance(299'999);
  EXPECT_EQ(next_prompt_size(), shrunk);
  rig.advance(1);
  EXPECT_EQ(next_prompt_size(), whole);
}

TEST(ModelDowngrades, ASmallerContextGetsAShorterPrompt) {
  for (const Answer& objection : {
           Answer::raw(400, R"({"error":{"type":"exceed_context_size_error","message":"Too big","n_ctx":2048}})"),
           Answer::error(400, "'max_tokens' is too large. This model's maximum context length is 2048 tokens"),
           Answer::error(500, "Context size has been exceeded."),
       }) {
    SCOPED_TRACE(objection.pieces[0]);
    Rig rig([&](const ModelCall& call) {
      const bool fits = estimate_tokens(call.prompt()) + call.body["max_tokens"].integer() <= 2048;
      return fits ? Answer::completion(kGoal) : objection;
    });
    const Request request = filling_the_context();
    const Outcome first = rig.ask(request);
    EXPECT_EQ(gist(first), kGoal);
    EXPECT_EQ(first.cost.calls, objection.status == 400 ? 2 : 5);
    EXPECT_EQ(rig.ask(request).cost.calls, 1);
    EXPECT_THAT(rig.client->stats().downgrades, ElementsAre(HasSubstr("context of 2048")));
  }
}

}  // namespace
}  // namespace world_npc::model
