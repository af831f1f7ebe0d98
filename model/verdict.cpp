#include "model/verdict.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.h"
#include "model/repair.h"
#include "model/server_error.h"
#include "model/usage.h"

namespace world_npc::model {
namespace {

using State = Exchange::State;

// One small prompt that fails must not shrink the context for all, unless the server states the size.
constexpr int kSmallestGuessedContext = 2048;
constexpr int kSmallestStatedContext = 256;
constexpr std::size_t kMostBlanksBeforeText = 64;
constexpr std::int64_t kGuessedContextMs = 300'000;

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

void relay(Job& job, const std::string& text) {
  std::string& relayed = job.attempt->relayed;
  if (!job.request.on_delta || text.empty() || text == relayed) return;
  const std::size_t known = text.starts_with(relayed) ? relayed.size() : 0;
  relayed = text;
  if (job.request.on_delta(std::string_view(text).substr(known), text)) job.attempt->shown = true;
}

Verdict cut_off(Job& job) {
  job.amendments.output_factor *= 2;
  return failed(FailureKind::bad_reply, "the reply was cut off before its end", Remedy::widened);
}

Verdict spent_on_thinking(Job& job, Dialect& dialect) {
  const Prompt& sent = job.attempt->prompt;
  dialect.thinking.ran_out(job.request.purpose, sent.thinking_tokens);
  job.amendments.thinking_tokens = dialect.thinking.of(job.request.purpose);
  std::string message = fmt::format("the model spent its output limit of {} tokens on thinking", sent.output_limit);
  return {fail(Failure{FailureKind::bad_reply, std::move(message), true}),
          sent.at_most_thinking ? Remedy::none : Remedy::widened};
}

Verdict timed_out(const Attempt& attempt) {
  const Response& response = attempt.exchange->reader().response();
  const VisibleText speech = without_thoughts(response.content, true);
  const bool thinks = attempt.prompt.thinking_tokens > 0 || !response.reasoning.empty() || speech.unclosed_thought;
  if (!thinks || !speech.text.empty()) return failed(FailureKind::timeout, "the model server did not answer in time");
  return {fail(Failure{FailureKind::timeout, "the model thinks first, and had not begun to answer in time", true})};
}

Verdict judge_overflow(const ServerError& error, std::string message, Job& job, Dialect& dialect) {
  const int sent = job.attempt->prompt.message_tokens + job.attempt->prompt.output_limit;
  if (error.context_tokens >= kSmallestStatedContext && error.context_tokens < sent) {
    dialect.stated_context = error.context_tokens;
  } else if (error.status >= 500 && !std::exchange(job.amendments.context_was_full, true)) {
    // llama.cpp's slots share one context, and it fails all their calls when together they fill it.
    return failed(FailureKind::server_error, "the model server's context was full", Remedy::retry);
  } else {
    job.amendments.context_tokens = sent * 3 / 4;
    const int guess = std::max(job.amendments.context_tokens, kSmallestGuessedContext);
    const std::int64_t lapses_at = job.attempt->started_at + kGuessedContextMs;
    if (guess < dialect.context_tokens()) dialect.guessed_context = {guess, lapses_at};
  }
  return failed(FailureKind::too_long, std::move(message), Remedy::downgraded);
}

Verdict judge_error(Job& job, Dialect& dialect, const Endpoint& endpoint) {
  const Exchange& exchange = *job.attempt->exchange;
  const ServerError error(exchange.status(), exchange.reader().response().error, exchange.reader().plain_body());
  if (error.spent_output_limit) return spent_on_thinking(job, dialect);
  const FailureKind kind = error.kind();
  std::string message = fmt::format("{} (HTTP {})", explain(kind), error.status);
  // A refusal of the key often quotes a part of it, which no search for the whole would find.
  if (kind != FailureKind::unauthorized) message = with_detail(message, error.message, job, endpoint);
  if (kind == FailureKind::too_long) return judge_overflow(error, std::move(message), job, dialect);

  Remedy remedy = kind == FailureKind::server_error || kind == FailureKind::rate_limited ? Remedy::retry : Remedy::none;
  if (const auto most = error.most_output(job.attempt->prompt.output_limit); most && kind == FailureKind::bad_request) {
    dialect.most_output = most;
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
  const Response& response = exchange.reader().response();
  const std::string& reason = response.finish_reason;
  if (exchange.status() >= 300 || response.error.exists()) return judge_error(job, dialect, endpoint);
  if (reason == "error" || reason == "aborted" || reason == "insufficient_system_resource") {
    return failed(FailureKind::server_error, "the model server gave up partway through the reply", Remedy::retry);
  }
  if (exchange.state() == State::oversized) return failed(FailureKind::bad_reply, "the reply passed the size limit");
  if (response.finished()) return std::nullopt;
  if (thinks_past_limit(*job.attempt)) {
    dialect.overruns_limit = true;
    return spent_on_thinking(job, dialect);
  }
  if (exchange.state() == State::open) return timed_out(*job.attempt);
  if (exchange.state() == State::broken) {
    return failed(FailureKind::unreachable, "the connection to the model server failed: " + exchange.breakage(),
                  Remedy::retry);
  }
  if (response.streamed) return failed(FailureKind::server_error, "the reply's stream ended early", Remedy::retry);
  if (response.not_json) {
    return failed(FailureKind::bad_reply, "the server's answer is not JSON; check the model URL", Remedy::retry);
  }
  return std::nullopt;
}

std::optional<std::string> fault_in(const Completion& reply, const Request& request) {
  return request.check ? request.check(reply) : std::nullopt;
}

Verdict checked(Completion reply, const std::optional<std::string>& fault, Job& job, const Endpoint& endpoint) {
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

// Notes what the reply shows of the model's thinking, and returns the thought's tokens.
std::int64_t learn_of_thought(std::string_view content, const VisibleText& speech, bool cut, Job& job,
                              Dialect& dialect) {
  const Response& response = job.attempt->exchange->reader().response();
  const Prompt& sent = job.attempt->prompt;
  if (speech.unopened_thought) dialect.unopened_thoughts = true;
  const ThoughtSize thought = thought_size(response, content, speech);
  // A high bill alone is taken for thinking only once a reply has suffered from it.
  if (thought.tokens == 0 || (thought.inferred && !cut && sent.thinking_tokens == 0)) return 0;
  job.cost.thinking_tokens += thought.tokens;
  if (response.output_tokens > sent.output_limit * 9 / 8) dialect.overruns_limit = true;
  if (!cut && !speech.unclosed_thought) dialect.thinking.finished(job.request.purpose, thought.tokens);
  return thought.tokens;
}

Verdict judge_content(Job& job, Dialect& dialect, const Endpoint& endpoint) {
  const Response& response = job.attempt->exchange->reader().response();
  dialect.has_answered = true;
  const std::string& content = response.content;
  const VisibleText speech = without_thoughts(content, false);
  Completion reply{.text = speech.text, .cut = response.cut() && speech.tail_bytes == 0};
  if (reply.text.empty() && response.called_tools) {
    return failed(FailureKind::bad_reply, "the model called a tool and said nothing");
  }
  // In JSON mode, some models write blanks until the limit.
  const bool only_blanks = content.size() > kMostBlanksBeforeText && trim(content).empty();
  if (only_blanks) return failed(FailureKind::bad_reply, "the reply was blank", Remedy::retry);

  // A stub is what a thought has left of the reply. Some servers hide both the thought and its count.
  const std::int64_t thought = learn_of_thought(content, speech, reply.cut, job, dialect);
  const bool in_thought =
      speech.unclosed_thought || (dialect.unopened_thoughts && !speech.closed_thought && !speech.begins_with_json);
  const bool stub = reply.cut ? in_thought || reply.text.empty() || thought > job.attempt->prompt.thinking_tokens
                              : speech.unclosed_thought && reply.text.empty();
  const auto out_of_room = [&] { return stub ? spent_on_thinking(job, dialect) : cut_off(job); };
  if (reply.text.empty() && !stub) return failed(FailureKind::bad_reply, "the reply was empty", Remedy::retry);
  if (job.request.needs_json()) {
    // JSON amid prose that was cut off may be a draft, in a thought that had no opening tag.
    if (reply.cut && !speech.begins_with_json) return out_of_room();
    const auto json = find_json(reply.text);
    if (!json && (stub || reply.cut || json.error() == JsonFault::cut)) return out_of_room();
    if (!json || (speech.doubtful && !speech.begins_with_json)) {
      return failed(FailureKind::bad_reply, "the reply held no valid JSON", Remedy::retry);
    }
    reply.json = *json;
  } else if (stub) {
    return out_of_room();
  }
  const auto fault = fault_in(reply, job.request);
  if (fault && reply.cut) return out_of_room();
  return checked(std::move(reply), fault, job, endpoint);
}

}  // namespace

void relay_stream(Job& job) {
  Attempt& attempt = *job.attempt;
  const Response& response = attempt.exchange->reader().response();
  if (!job.request.on_delta || !response.streamed || response.refused) return;
  if (std::exchange(attempt.relayed_bytes, response.content.size()) == response.content.size()) return;
  const VisibleText speech = without_thoughts(response.content, true);
  if (speech.closed_thought || !attempt.dialect.unopened_thoughts) relay(job, speech.text);
}

Verdict judge(Job& job, Dialect& dialect, const Endpoint& endpoint) {
  if (job.attempt->exchange->reader().response().refused) {
    return failed(FailureKind::refused, "the model or its content filter declined to answer");
  }
  std::optional<Verdict> undelivered = judge_delivery(job, dialect, endpoint);
  if (!undelivered) return judge_content(job, dialect, endpoint);
  if (!job.attempt->shown || job.request.needs_json() || undelivered->reply.error().kind == FailureKind::refused ||
      undelivered->reply.error().by_thinking) {
    return *std::move(undelivered);
  }
  const Completion broken{.text = job.attempt->relayed, .incomplete = true};
  return checked(broken, fault_in(broken, job.request), job, endpoint);
}

}  // namespace world_npc::model
