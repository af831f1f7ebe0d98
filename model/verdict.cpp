#include "model/verdict.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.h"
#include "model/repair.h"
#include "model/server_error.h"

namespace world_npc::model {
namespace {

using State = Exchange::State;

constexpr int kFirstThinkingTokens = 1024;
// One small prompt that fails must not shrink the context for all, unless the server states the size.
constexpr int kSmallestGuessedContext = 2048;
constexpr int kSmallestStatedContext = 256;

Verdict failed(FailureKind kind, std::string message, Remedy remedy = Remedy::none) {
  return {fail(Failure{kind, std::move(message)}), remedy};
}

// Servers and models echo prompts, and these prompts hold a resident's words.
bool is_private(const Request& request) {
  return request.purpose == Purpose::dialogue || request.purpose == Purpose::summary || !request.resident.empty();
}

std::string with_detail(std::string message, std::string_view detail, const Job& job, const Endpoint& endpoint) {
  if (is_private(job.request) || trim(detail).empty()) return message;
  return message + ": " + endpoint.quote(detail);
}

std::string_view explain(FailureKind kind) {
  switch (kind) {
    case FailureKind::rate_limited: return "the model server is limiting the rate of requests";
    case FailureKind::no_quota: return "the account at the model server is out of credit or quota";
    case FailureKind::unauthorized: return "the model server did not accept the API key";
    case FailureKind::bad_endpoint: return "the model server does not know this URL or model name";
    case FailureKind::too_long: return "the prompt is too long for the model's context";
    case FailureKind::refused: return "the model server's content filter refused the request";
    case FailureKind::bad_request: return "the model server rejected the request";
    default: return "the model server failed";
  }
}

bool is_finished(const Completion& completion) { return completion.done || !completion.finish_reason.empty(); }

void relay(Job& job, const std::string& text) {
  std::string& relayed = job.attempt->relayed;
  if (!job.request.on_delta || text.empty() || text == relayed) return;
  const std::size_t known = text.starts_with(relayed) ? relayed.size() : 0;
  relayed = text;
  if (job.request.on_delta(std::string_view(text).substr(known), text)) job.attempt->shown = true;
}

void shrink_context(const ServerError& error, Job& job, Dialect& dialect) {
  const Prompt& sent = job.attempt->prompt;
  const bool stated =
      error.context_tokens >= kSmallestStatedContext && error.context_tokens < sent.message_tokens + sent.output_limit;
  const int context = stated ? error.context_tokens : sent.message_tokens * 3 / 4 + sent.output_limit * 3 / 4;
  const int remembered = stated ? context : std::max(context, kSmallestGuessedContext);
  if (remembered < std::min(dialect.context_tokens.value_or(INT32_MAX), job.amendments.context_tokens)) {
    dialect.context_tokens = remembered;
  }
  job.amendments.context_tokens = context;
}

Verdict judge_error(Job& job, Dialect& dialect, const Endpoint& endpoint) {
  const Exchange& exchange = *job.attempt->exchange;
  const ServerError error(exchange.status(), exchange.reader().completion().error, exchange.reader().plain_body());
  const FailureKind kind = error.kind();
  std::string message = fmt::format("{} (HTTP {})", explain(kind), error.status);
  // A refusal of the key often quotes a part of it, which no search for the whole would find.
  if (kind != FailureKind::unauthorized) message = with_detail(message, error.message, job, endpoint);

  Remedy remedy = kind == FailureKind::server_error || kind == FailureKind::rate_limited ? Remedy::retry : Remedy::none;
  if (kind == FailureKind::too_long) {
    shrink_context(error, job, dialect);
    remedy = Remedy::downgraded;
  } else if ((kind == FailureKind::bad_request || (kind == FailureKind::server_error && error.status <= 500)) &&
             dialect.downgrade(error, job.attempt->dialect, job.request, endpoint.extra_body)) {
    remedy = Remedy::downgraded;
  }
  return failed(kind, std::move(message), remedy);
}

// The verdict on an exchange that did not bring a whole reply; nullopt if it did.
std::optional<Verdict> judge_delivery(Job& job, Dialect& dialect, const Endpoint& endpoint) {
  const Exchange& exchange = *job.attempt->exchange;
  const Completion& completion = exchange.reader().completion();
  const std::string& reason = completion.finish_reason;
  if (exchange.status() >= 300 || completion.error.exists()) return judge_error(job, dialect, endpoint);
  if (reason == "error" || reason == "aborted" || reason == "insufficient_system_resource") {
    return failed(FailureKind::server_error, "the model server gave up partway through the reply", Remedy::retry);
  }
  if (exchange.state() == State::oversized) return failed(FailureKind::bad_reply, "the reply passed the size limit");
  if (is_finished(completion)) return std::nullopt;
  if (exchange.state() == State::open) return failed(FailureKind::timeout, "the model server did not answer in time");
  if (exchange.state() == State::broken) {
    return failed(FailureKind::unreachable, "the connection to the model server failed: " + exchange.breakage(),
                  Remedy::retry);
  }
  if (completion.streamed) return failed(FailureKind::server_error, "the reply's stream ended early", Remedy::retry);
  if (completion.not_json) {
    return failed(FailureKind::bad_reply, "the server's answer is not JSON; check the model URL", Remedy::retry);
  }
  return std::nullopt;
}

Verdict ran_out_of_tokens(Job& job, Dialect& dialect, bool thought) {
  if (thought) {
    const int doubled = std::max(job.attempt->dialect.thinking_tokens * 2, kFirstThinkingTokens);
    dialect.thinking_tokens = std::max(dialect.thinking_tokens, std::min(doubled, job.amendments.context_tokens / 2));
    return failed(FailureKind::bad_reply, "the model spent its output limit on thinking", Remedy::widened);
  }
  job.amendments.output_factor *= 2;
  return failed(FailureKind::bad_reply, "the reply was cut off before its end", Remedy::widened);
}

std::optional<std::string> fault_in(const Reply& reply, const Request& request) {
  return request.check ? request.check(reply) : std::nullopt;
}

Verdict checked(Reply reply, const std::optional<std::string>& fault, Job& job, const Endpoint& endpoint) {
  if (!fault) {
    if (!reply.incomplete) relay(job, reply.text);
    return {std::move(reply)};
  }
  const bool first = job.amendments.fault.empty();
  job.amendments.fault = fault->empty() ? "it broke the rules above." : *fault;
  job.amendments.faulty_reply = std::move(reply.text);
  return failed(FailureKind::bad_reply, with_detail("the reply could not be used", *fault, job, endpoint),
                first ? Remedy::amended : Remedy::none);
}

Verdict judge_content(Job& job, Dialect& dialect, const Endpoint& endpoint) {
  const Completion& completion = job.attempt->exchange->reader().completion();
  Speech speech = without_thoughts(unshelter(completion.content), false);
  if (speech.unopened_thought) dialect.unopened_thoughts = true;
  Reply reply{.text = std::move(speech.text), .cut = completion.finish_reason == "length"};
  const bool never_closed =
      reply.cut && dialect.unopened_thoughts && !speech.closed_thought && !speech.begins_with_json;
  if (never_closed) return ran_out_of_tokens(job, dialect, true);
  const bool thought = speech.unclosed_thought || speech.closed_thought || completion.reasoning_tokens > 0;

  if (reply.text.empty()) {
    if (completion.called_tools) return failed(FailureKind::bad_reply, "the model called a tool and said nothing");
    // Some servers hide the reasoning altogether, so a limit spent on no text is taken for thinking.
    if (reply.cut || speech.unclosed_thought) return ran_out_of_tokens(job, dialect, true);
    return failed(FailureKind::bad_reply, "the reply was empty", Remedy::retry);
  }
  if (job.request.needs_json()) {
    // JSON amid prose that was cut off may be a draft, in a thought that had no opening tag.
    if (reply.cut && !speech.begins_with_json) return ran_out_of_tokens(job, dialect, thought);
    const auto json = find_json(reply.text);
    if (!json && (reply.cut || json.error() == JsonFault::cut)) return ran_out_of_tokens(job, dialect, thought);
    if (!json) return failed(FailureKind::bad_reply, "the reply held no valid JSON", Remedy::retry);
    reply.json = *json;
  }
  const auto fault = fault_in(reply, job.request);
  if (fault && reply.cut) return ran_out_of_tokens(job, dialect, thought);
  return checked(std::move(reply), fault, job, endpoint);
}

}  // namespace

void relay_stream(Job& job) {
  Attempt& attempt = *job.attempt;
  const Completion& completion = attempt.exchange->reader().completion();
  if (!job.request.on_delta || !completion.streamed || completion.refused) return;
  if (std::exchange(attempt.relayed_bytes, completion.content.size()) == completion.content.size()) return;
  const Speech speech = without_thoughts(unshelter(completion.content), true);
  if (speech.closed_thought || !attempt.dialect.unopened_thoughts) relay(job, speech.text);
}

Verdict judge(Job& job, Dialect& dialect, const Endpoint& endpoint) {
  if (job.attempt->exchange->reader().completion().refused) {
    return failed(FailureKind::refused, "the model or its content filter declined to answer");
  }
  std::optional<Verdict> undelivered = judge_delivery(job, dialect, endpoint);
  if (!undelivered) return judge_content(job, dialect, endpoint);
  if (!job.attempt->shown || job.request.needs_json() || undelivered->reply.error().kind == FailureKind::refused) {
    return *std::move(undelivered);
  }
  const Reply broken{.text = job.attempt->relayed, .incomplete = true};
  return checked(broken, fault_in(broken, job.request), job, endpoint);
}

Tokens tokens_used(const Attempt& attempt) {
  if (!attempt.exchange || !attempt.exchange->was_sent()) return {};
  const Exchange& exchange = *attempt.exchange;
  const Completion& completion = exchange.reader().completion();
  const Prompt& prompt = attempt.prompt;
  const std::int64_t written = estimate_tokens(completion.content) + completion.reasoning_tokens;
  Tokens guess{prompt.message_tokens + prompt.schema_tokens, std::min<std::int64_t>(written, prompt.output_limit)};
  if (exchange.status() >= 300 || (completion.error.exists() && written == 0)) {
    guess = {};
  } else if (completion.finish_reason == "length" ||
             (exchange.state() != State::complete && !is_finished(completion))) {
    guess.output = prompt.output_limit;
  }
  return {completion.input_tokens.value_or(guess.input), completion.output_tokens.value_or(guess.output)};
}

}  // namespace world_npc::model
