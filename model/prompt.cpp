#include "model/prompt.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/json_writer.h"
#include "base/text.h"
#include "model/defuse.h"

namespace world_npc::model {
namespace {

using Messages = std::vector<Message>;

// What a chat template adds: a default system text, and markers around each message.
constexpr int kTemplateTokens = 32;
constexpr int kTokensPerMessage = 5;
// Kept back from a builder's limit for those, and for the sentence that asks for JSON.
constexpr int kFramingTokens = 96;
constexpr std::size_t kMaxFaultCharacters = 600;

int tokens_of(const Messages& messages) {
  int tokens = kTemplateTokens;
  for (const Message& message : messages) tokens += kTokensPerMessage + estimate_tokens(message.text);
  return tokens;
}

// Every text that is sent comes through here.
void append(Messages& messages, Role role, std::string_view text) {
  if (messages.empty() || messages.back().role != role) return messages.push_back({role, defuse(text)});
  messages.back().text.append("\n\n").append(defuse(text));
}

int tokens_as_sent(std::string_view text) { return estimate_tokens(defuse(text)); }

// The builder counts its texts as they are, so it is asked again if defusing them takes them past the limit.
Messages built_messages(const Request& request, int token_limit) {
  if (!request.build_messages) return request.messages;
  Messages messages = request.build_messages(std::max(token_limit, 0));
  int as_built = 0;
  int as_sent = 0;
  for (const Message& message : messages) {
    as_built += estimate_tokens(message.text);
    as_sent += tokens_as_sent(message.text);
  }
  if (as_sent <= std::max(token_limit, as_built)) return messages;
  return request.build_messages(std::max(token_limit - (as_sent - as_built), 0));
}

// Strict chat templates want one system message, first, and then turns that alternate from the user's.
Messages in_strict_order(const Messages& given, bool fold_system) {
  Messages messages;
  for (const Message& message : given) {
    if (message.role == Role::system) append(messages, fold_system ? Role::user : Role::system, message.text);
  }
  for (const Message& message : given) {
    if (message.role == Role::system) continue;
    const bool user_is_due = messages.empty() || messages.back().role == Role::system;
    if (user_is_due && message.role == Role::assistant) append(messages, Role::user, "...");
    append(messages, message.role, message.text);
  }
  if (messages.size() == 1) messages.front().role = Role::user;
  return messages;
}

void drop_oldest_turns(Messages& messages, int token_limit) {
  int tokens = tokens_of(messages);
  const auto first = std::ranges::find(messages, Role::user, &Message::role);
  auto kept = first;
  for (; tokens > token_limit && messages.end() - kept > 2; kept += 2) {
    tokens -= 2 * kTokensPerMessage + estimate_tokens(kept[0].text) + estimate_tokens(kept[1].text);
  }
  messages.erase(first, kept);
}

// Object mode is refused unless a message has the word.
void ask_for_json(Messages& messages) {
  const auto has_word = [](const Message& each) { return ascii_lower(each.text).find("json") != std::string::npos; };
  if (std::ranges::none_of(messages, has_word)) append(messages, Role::user, "Reply with one JSON object.");
}

Messages fitted_messages(const Request& request, const Amendments& amendments, int token_limit) {
  std::string correction;
  if (!amendments.fault.empty()) {
    correction = fmt::format("Your last reply could not be used: {}\nGive the whole reply again, corrected.",
                             first_characters(amendments.fault, kMaxFaultCharacters));
    token_limit -= tokens_as_sent(correction) + kTokensPerMessage;
  }
  Messages messages = in_strict_order(built_messages(request, token_limit - kFramingTokens), false);
  if (!request.schema.empty()) ask_for_json(messages);
  drop_oldest_turns(messages, token_limit);
  if (correction.empty()) return messages;
  if (tokens_of(messages) + kTokensPerMessage + tokens_as_sent(amendments.faulty_reply) <= token_limit) {
    append(messages, Role::assistant, amendments.faulty_reply);
  }
  append(messages, Role::user, correction);
  return messages;
}

void write_messages(JsonWriter& out, const Messages& messages) {
  out.key("messages").begin_array();
  for (const auto& [role, text] : messages) {
    const char* role_name = role == Role::system ? "system" : (role == Role::user ? "user" : "assistant");
    out.begin_object().field("role", role_name).field("content", text).end_object();
  }
  out.end_array();
}

// Returns the schema that it wrote, if any.
std::string_view write_format(JsonWriter& out, const Request& request, Dialect::Format format) {
  if (request.schema.empty() || format == Dialect::Format::none) return {};
  out.key("response_format").begin_object();
  if (format == Dialect::Format::object) {
    out.field("type", "json_object").end_object();
    return {};
  }
  const bool plain = format == Dialect::Format::plain_schema && !request.plain_schema.empty();
  const std::string_view schema = plain ? request.plain_schema : request.schema;
  out.field("type", "json_schema").key("json_schema").begin_object();
  out.field("name", name(request.purpose)).field("strict", true).key("schema").raw(schema).end_object().end_object();
  return schema;
}

void write_optional_fields(JsonWriter& out, const Request& request, const Dialect& dialect, const Json& extra_body) {
  const auto allowed = [&](std::string_view field) { return !dialect.dropped_fields.contains(std::string(field)); };
  const auto ours = [&](std::string_view field) { return allowed(field) && !extra_body[field].exists(); };
  if (request.temperature && ours("temperature")) out.field("temperature", *request.temperature);
  if (dialect.streams(request)) {
    out.field("stream", true);
    if (ours("stream_options")) out.key("stream_options").raw(R"({"include_usage":true})");
  }
  if (dialect.thinking_off && allowed("enable_thinking")) out.field("enable_thinking", false);
  for (const Json& field : extra_body) {
    const bool overruled = dialect.thinking_off && field.key() == "enable_thinking";
    if (allowed(field.key()) && !overruled) out.key(field.key()).raw(field.dump());
  }
}

}  // namespace

std::optional<Prompt> write_prompt(const Request& request, const Amendments& amendments, const Dialect& dialect,
                                   int assumed_context, std::string_view model, const Json& extra_body) {
  const int real_context = std::min(amendments.context_tokens, dialect.context_tokens());
  const int context = std::min(assumed_context, real_context);
  const int asked = std::max(std::min(request.max_output_tokens, context / 2), 1);
  const int wanted = std::min(asked * amendments.output_factor, context / 2);
  const int thinking = std::max(amendments.thinking_tokens, dialect.thinking.of(request.purpose));
  const int beside_thinking = std::max(real_context - wanted - thinking, real_context / 2);
  Messages messages = fitted_messages(request, amendments, std::min(context - wanted, beside_thinking));
  if (dialect.fold_system) messages = in_strict_order(messages, true);

  // A prompt that cannot shrink enough may take up to half of the room for the reply.
  Prompt prompt{.message_tokens = tokens_of(messages)};
  const int answer = std::min(wanted, context - prompt.message_tokens);
  if (answer * 2 < asked) return std::nullopt;
  prompt.output_limit = std::min({answer + std::min(thinking, amendments.affordable_thinking),
                                  real_context - prompt.message_tokens, dialect.most_output.value_or(INT32_MAX)});
  prompt.thinking_tokens = std::max(prompt.output_limit - answer, 0);
  prompt.at_most_thinking = prompt.thinking_tokens < thinking || thinking == ThinkingAllowance::kMost;

  JsonWriter out;
  out.begin_object().field("model", model);
  write_messages(out, messages);
  using Fields = Dialect::LimitFields;
  if (dialect.limit_fields != Fields::max_completion_tokens) out.field("max_tokens", prompt.output_limit);
  if (dialect.limit_fields != Fields::max_tokens) out.field("max_completion_tokens", prompt.output_limit);
  if (!extra_body["response_format"].exists()) {
    prompt.schema_tokens = estimate_tokens(write_format(out, request, dialect.format(request)));
  }
  write_optional_fields(out, request, dialect, extra_body);
  prompt.body = out.end_object().take();
  return prompt;
}

}  // namespace world_npc::model
