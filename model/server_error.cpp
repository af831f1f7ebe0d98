#include "model/server_error.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include <fmt/format.h>

#include "base/text.h"

namespace world_npc::model {
namespace {

constexpr std::size_t kMaxMatchedBytes = 4096;
// A smaller number in an error's text is a status or the like.
constexpr int kSmallestOutputCap = 1024;

int stated_context(const Json& error, std::string_view words) {
  auto tokens = static_cast<int>(std::clamp<std::int64_t>(error["n_ctx"].integer(), 0, INT32_MAX));
  for (const std::string_view lead : {"context length is ", "context length of only ", "context size ("}) {
    const std::size_t at = words.find(lead);
    if (tokens > 0 || at == std::string_view::npos) continue;
    std::from_chars(words.data() + at + lead.size(), words.data() + words.size(), tokens);
  }
  return tokens;
}

bool is_refusal(const ServerError& error) {
  if (error.mentions({"data_inspection_failed", "datainspectionfailed", "content exists risk", "content_policy",
                      "responsibleaipolicyviolation", "prohibited_content", "sensitive_words", "new_sensitive",
                      "sensitivecontentdetected", "不安全或敏感内容"})) {
    return true;
  }
  // With another status, these words tell of a filter that is itself broken or overloaded.
  const int status = error.status;
  return (status / 100 == 2 || status == 400 || status == 403 || status == 422 || status == 451) &&
         error.mentions({"content_filter", "content filter", "content policy", "content management policy",
                         "moderation", "was flagged", "inappropriate content", "considered high risk",
                         "violates usage guidelines"});
}

bool is_out_of_credit(const ServerError& error) {
  if (error.status == 402 ||
      error.mentions({"insufficient_quota", "arrearage", "insufficient balance", "credit balance", "spend limit",
                      "spend_limit", "spending limit", "spending cap", "billing_hard_limit", "budget_exceeded",
                      "budget has been exceeded", "api usage limit", "key limit exceeded"})) {
    return true;
  }
  // Under a 429, these words are said of rate limits.
  return (error.status == 400 && error.mentions({"usage limit", "billing limit", "credit limit"})) ||
         (error.status == 403 && error.mentions({"limit exceeded", "usage limit", "quota", "credit", "budget"}));
}

}  // namespace

ServerError::ServerError(int http_status, const Json& error, std::string_view body) : status(http_status) {
  const std::int64_t code = error["code"].integer();
  if (status / 100 == 2 && code >= 400 && code < 600) status = static_cast<int>(code);
  if (!error.exists()) {
    if (!body.starts_with('<')) message = body;  // A proxy's HTML page says no more than its status.
  } else if (const Json text = error.is_string() ? error : error["message"]; text.is_string()) {
    message = text.text();
  } else {
    message = error.dump();
  }
  // OpenRouter passes on the provider's own error under `metadata`.
  words = ascii_lower(fmt::format("{} {} {} {} {}", error["type"].text(), error["code"].text(), error["param"].text(),
                                  message, error["metadata"]["raw"].text())
                          .substr(0, kMaxMatchedBytes));
  context_tokens = stated_context(error, words);
  spent_output_limit = mentions({"output limit was reached"}) ||
                       error["failed_generation"].text().starts_with("max completion tokens reached");
}

bool ServerError::mentions(std::initializer_list<std::string_view> phrases) const {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return words.find(phrase) != std::string::npos; });
}

bool ServerError::names(std::string_view field) const {
  const std::string wanted = ascii_lower(field);
  const auto in_word = [&](std::size_t at) {
    return at < words.size() && (words[at] == '_' || std::isalnum(static_cast<unsigned char>(words[at])) != 0);
  };
  for (std::size_t at = words.find(wanted); at != std::string::npos; at = words.find(wanted, at + 1)) {
    if (!in_word(at - 1) && !in_word(at + wanted.size())) return true;
  }
  return false;
}

bool ServerError::has_no_route() const { return mentions({"no endpoints found"}) && mentions({"parameter"}); }

std::optional<int> ServerError::most_output(int asked) const {
  if (asked <= kSmallestOutputCap ||
      !mentions({"max_tokens", "max_completion_tokens", "max tokens", "output tokens"}) ||
      !mentions({"range", "too large", "at most", "maximum", "exceed", "less than", "limited to", "between", "<="})) {
    return std::nullopt;
  }
  int most = 0;
  for (const char *at = words.data(), *end = at + words.size(); at < end;) {
    int number = 0;
    at = std::max(std::from_chars(at, end, number).ptr, at + 1);
    if (number < asked) most = std::max(most, number);
  }
  return most >= kSmallestOutputCap ? most : std::max(asked / 2, kSmallestOutputCap);
}

FailureKind ServerError::kind() const {
  if (is_refusal(*this)) return FailureKind::refused;
  // Qwen gives its per-minute limit the code that OpenAI uses for an empty account.
  if (mentions({"allocated quota"})) return FailureKind::rate_limited;
  if (is_out_of_credit(*this)) return FailureKind::no_quota;
  if (has_no_route()) return FailureKind::bad_request;
  if (status == 429) return FailureKind::rate_limited;
  if (status == 401 || status == 403 || mentions({"api key not valid", "invalid_api_key", "valid api key"})) {
    return FailureKind::unauthorized;
  }
  if (status / 100 == 3 || status == 404 || status == 405 ||
      mentions({"unexpected endpoint", "model_not_found", "model not exist", "not a valid model", "invalid model"})) {
    return FailureKind::bad_endpoint;
  }
  if (status == 413 || mentions({"context_length", "context length", "context_size", "context size", "context window",
                                 "prompt is too long", "range of input length", "input token count"})) {
    return FailureKind::too_long;
  }
  if (status / 100 == 4 && status != 408 && status != 409) return FailureKind::bad_request;
  return FailureKind::server_error;
}

}  // namespace world_npc::model
