#include "model/usage.h"

#include <algorithm>

#include "base/text.h"
#include "model/server_error.h"

namespace world_npc::model {
namespace {

// estimate_tokens errs high, and would end calls that are within their limit.
constexpr std::size_t kMostBytesInAToken = 5;
// Empty tags, a template's tokens and the like.
constexpr std::int64_t kNoThought = 32;

}  // namespace

Tokens tokens_used(const Attempt& attempt) {
  if (!attempt.exchange || !attempt.exchange->was_sent()) return {};
  const Exchange& exchange = *attempt.exchange;
  const Response& response = exchange.reader().response();
  const Prompt& prompt = attempt.prompt;
  const std::int64_t seen = estimate_tokens(response.content) + estimate_tokens(response.reasoning);
  const std::int64_t input = response.input_tokens.value_or(prompt.message_tokens + prompt.schema_tokens);
  const std::int64_t reported = response.output_tokens.value_or(0);
  const std::int64_t limit = prompt.output_limit;

  if (exchange.status() >= 300 || (response.error.exists() && seen == 0)) {
    const ServerError error(exchange.status(), response.error, exchange.reader().plain_body());
    if (error.spent_output_limit) return {input, std::max(reported, limit)};
    return {response.input_tokens.value_or(0), reported};
  }
  const bool abandoned = response.error.exists() ||
                         (!response.finished() && (response.streamed || exchange.state() != Exchange::State::complete));
  if (abandoned) return {input, std::max({reported, seen, limit})};
  if (reported > 0) return {input, reported};
  const bool thought_unseen = prompt.thinking_tokens > 0 && response.reasoning.empty();
  return {input, response.cut() || thought_unseen ? std::max(seen, limit) : seen};
}

bool thinks_past_limit(const Attempt& attempt) {
  const Response& response = attempt.exchange->reader().response();
  return !response.finished() &&
         response.reasoning.size() / kMostBytesInAToken > static_cast<std::size_t>(attempt.prompt.output_limit);
}

ThoughtSize thought_size(const Response& response, std::string_view content, const VisibleText& speech) {
  if (response.reasoning_tokens) return {*response.reasoning_tokens};
  const std::int64_t said =
      estimate_tokens(speech.text) + estimate_tokens(content.substr(content.size() - speech.tail_bytes));
  const std::int64_t taken_out = estimate_tokens(trim(content)) - said;
  const std::int64_t seen = estimate_tokens(response.reasoning) + (taken_out > kNoThought ? taken_out : 0);
  const std::int64_t billed = response.output_tokens.value_or(0);
  // What is shown may be a mere summary of the thought.
  if (billed > said * 3 / 2 + kNoThought) return {billed - said, seen == 0};
  return {billed > 0 ? std::min(seen, billed) : seen};
}

}  // namespace world_npc::model
