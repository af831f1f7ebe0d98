#include "model/reply_reader.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "model/repair.h"

namespace world_npc::model {
namespace {

constexpr std::int64_t kMaxReportedTokens = 1'000'000'000;

std::optional<std::int64_t> token_count(const Json& count) {
  if (!count.is_number() || count.integer() <= 0) return std::nullopt;
  return std::min(count.integer(), kMaxReportedTokens);
}

bool is_stream_field(std::string_view line) {
  return line.starts_with("data:") || line.starts_with("event:") || line.starts_with("id:") ||
         line.starts_with("retry:") || line.starts_with("error:");
}

// Gemini adds its reason, as in "content_filter: SAFETY", and gateways pass on the providers' own words.
bool is_filtered(std::string_view finish_reason) {
  const std::string reason = ascii_lower(trim(finish_reason));
  constexpr std::array kStarts{"content_filter", "content-filter", "refusal",    "safety",    "prohibited_content",
                               "blocklist",      "spii",           "recitation", "sensitive", "guardrail"};
  return std::ranges::any_of(kStarts, [&](const char* start) { return reason.starts_with(start); });
}

Json error_in(const Json& value) {
  Json error = value["error"];
  if (error.is_object() || !error.text().empty()) return error;
  const bool bare = value["message"].is_string() || value["detail"].exists();
  return bare && !value["choices"].exists() ? value : Json();
}

}  // namespace

bool Response::cut() const {
  return finish_reason.starts_with("length") || finish_reason == "max_tokens" || finish_reason == "model_length";
}

void ReplyReader::feed(std::string_view bytes) {
  for (const char c : bytes) {
    const bool second_half_of_crlf = std::exchange(after_cr_, c == '\r') && c == '\n';
    if (plain_ || (c != '\n' && c != '\r')) {
      pending_ += c;
    } else if (!second_half_of_crlf) {
      read_line(std::exchange(pending_, {}));
    }
  }
}

void ReplyReader::finish() {
  if (!plain_) read_line(std::exchange(pending_, {}));
  end_event();
  if (!response_.streamed) response_.not_json = !read_value(pending_) && !read_value(repair_characters(pending_));
}

void ReplyReader::read_line(std::string_view line) {
  line = without_byte_order_mark(line);
  if (trim(line).empty()) return end_event();
  if (line.starts_with(':')) return;
  if (!response_.streamed && !is_stream_field(line)) {
    plain_ = true;
    pending_ = std::string(line) + '\n';
    return;
  }
  response_.streamed = true;
  if (line.starts_with("data:")) event_.append(line.substr(5)).push_back('\n');
  // Older builds of llama.cpp report a failure under a field of their own.
  if (line.starts_with("error:")) event_ = "{\"error\":" + std::string(line.substr(6)) + "}";
}

void ReplyReader::end_event() {
  const std::string event = std::exchange(event_, {});
  if (event.empty() || response_.done) return;
  if (trim(event) == "[DONE]") {
    response_.done = true;
  } else if (!read_value(event)) {
    read_value(repair_characters(join_split_character(event, split_character_)));
  }
}

bool ReplyReader::read_value(std::string_view source) {
  const auto parsed = Json::parse(source);
  if (!parsed) return false;
  const Json value = parsed->is_array() ? parsed->at(0) : *parsed;
  if (const Json error = error_in(value); error.exists()) response_.error = error;
  read_usage(value["usage"]);
  read_choice(value["choices"].at(0));
  return true;
}

void ReplyReader::read_usage(const Json& usage) {
  if (const auto input = token_count(usage["prompt_tokens"])) response_.input_tokens = input;
  const auto written = token_count(usage["completion_tokens"]);
  std::int64_t output = written.value_or(0);
  std::int64_t reasoning = std::max(token_count(usage["completion_tokens_details"]["reasoning_tokens"]),
                                    token_count(usage["reasoning_tokens"]))
                               .value_or(0);
  // Some servers count reasoning beside the completion, or only in the total.
  if (reasoning > output) output += reasoning;
  if (const auto total = token_count(usage["total_tokens"]); total && response_.input_tokens) {
    output = std::max(output, *total - *response_.input_tokens);
    if (written) reasoning = std::max(reasoning, output - *written);
  }
  if (output > 0) response_.output_tokens = output;
  if (reasoning > 0) response_.reasoning_tokens = reasoning;
}

void ReplyReader::read_choice(const Json& choice) {
  const Json message = choice["delta"].is_object() ? choice["delta"] : choice["message"];
  const Json content = message["content"];
  response_.content += content.text();
  for (const Json& part : content) {
    if (!part["type"].exists() || part["type"].text() == "text") response_.content += part["text"].text();
    for (const Json& thought : part["thinking"]) response_.reasoning += thought["text"].text();
  }
  // A server that fills both fields puts the same text in each.
  const Json reasoning = message["reasoning_content"];
  response_.reasoning += reasoning.text().empty() ? message["reasoning"].text() : reasoning.text();
  if (const Json reason = choice["finish_reason"]; !reason.text().empty()) {
    response_.finish_reason = ascii_lower(reason.text());
  }
  response_.refused = response_.refused || !message["refusal"].text().empty() || is_filtered(response_.finish_reason) ||
                      is_filtered(choice["native_finish_reason"].text());
  if (message["tool_calls"].at(0).exists() || message["function_call"].is_object()) response_.called_tools = true;
  if (choice["error"].is_object()) response_.error = choice["error"];
}

}  // namespace world_npc::model
