#include "model/dialect.h"

#include <algorithm>

#include <fmt/format.h>

namespace world_npc::model {
namespace {

using Format = Dialect::Format;
using LimitFields = Dialect::LimitFields;

std::pair<Purpose, bool> format_key(const Dialect& dialect, const Request& request) {
  return {request.purpose == Purpose::replan ? Purpose::plan : request.purpose, dialect.streams(request)};
}

std::optional<Format> next_format(const ServerError& error, Format sent, const Request& request) {
  if (request.schema.empty() || sent == Format::none) return std::nullopt;
  if (error.has_no_route()) return sent == Format::object ? Format::none : Format::object;
  if (!error.mentions({"response_format", "response format", "schema", "json_object", "json mode", "grammar",
                       "structured output"})) {
    return std::nullopt;
  }
  if (sent == Format::schema && !request.plain_schema.empty()) return Format::plain_schema;
  return sent == Format::object ? Format::none : Format::object;
}

std::optional<LimitFields> next_limit_fields(const ServerError& error, LimitFields sent) {
  const bool names_old = error.names("max_tokens");
  const bool names_new = error.names("max_completion_tokens");
  const bool refused = error.mentions({"unsupported", "not support", "unknown", "unrecognized", "not permitted"});
  switch (sent) {
    case LimitFields::both:
      if (names_old && (names_new || refused)) return LimitFields::max_completion_tokens;
      return names_new || error.has_no_route() ? std::optional(LimitFields::max_tokens) : std::nullopt;
    case LimitFields::max_completion_tokens:
      return names_new && refused ? std::optional(LimitFields::max_tokens) : std::nullopt;
    case LimitFields::max_tokens:
      return names_old && refused ? std::optional(LimitFields::max_completion_tokens) : std::nullopt;
  }
  return std::nullopt;
}

// An optional field that was sent and that the error names, or nothing.
std::string refused_field(const ServerError& error, const Dialect& sent, const Request& request, const Json& extra) {
  std::vector<std::string> fields;
  for (const Json& field : extra) fields.emplace_back(field.key());
  if (request.temperature) fields.emplace_back("temperature");
  if (sent.streams(request)) fields.emplace_back("stream_options");
  if (sent.thinking_off) fields.emplace_back("enable_thinking");
  const auto found = std::ranges::find_if(
      fields, [&](const std::string& field) { return !sent.dropped_fields.contains(field) && error.names(field); });
  return found == fields.end() ? "" : *found;
}

}  // namespace

bool Dialect::downgrade(const ServerError& error, const Dialect& sent, const Request& request, const Json& extra_body) {
  // A chat template or a grammar that fails gives a 500. Any other complaint about a field is a 4xx.
  const bool about_fields = error.status < 500;
  if (about_fields && !sent.thinking_off && error.names("enable_thinking") &&
      !error.mentions({"unknown", "unrecognized"})) {
    thinking_off = true;
  } else if (about_fields && !sent.streams(request) && !never_stream &&
             error.mentions({"only support stream", "only supports stream", "stream mode", "stream must be"})) {
    always_stream = true;
  } else if (const auto fields = next_limit_fields(error, sent.limit_fields); about_fields && fields) {
    if (limit_fields == sent.limit_fields) limit_fields = *fields;
    // Qwen wants max_completion_tokens above a budget for thinking that is far more than we reserve.
    if (error.names("thinking_budget")) overruns_limit = true;
  } else if (error.has_no_route() && !sent.dropped_fields.contains("temperature") &&
             (request.temperature || extra_body["temperature"].exists())) {
    dropped_fields.insert("temperature");
  } else if (const auto next = next_format(error, sent.format(request), request)) {
    Format& known = formats[format_key(sent, request)];
    known = std::max(known, *next);
  } else if (const auto field = refused_field(error, sent, request, extra_body); about_fields && !field.empty()) {
    dropped_fields.insert(field);
  } else if (about_fields && sent.streams(request) && !always_stream && error.status / 100 == 4 &&
             (error.names("stream") || error.names("streaming"))) {
    never_stream = true;
  } else if (!sent.fold_system && error.mentions({"alternate", "system role", "system message", "role 'system'",
                                                  "role order", "developer instruction"})) {
    fold_system = true;
  } else if (about_fields && !sent.has_answered && sent.limit_fields == LimitFields::both &&
             error.mentions({"param", "argument", "field", "参数"})) {
    // Of what every call carries, the newer limit is the likeliest to be unknown to a server that names no field.
    if (limit_fields == LimitFields::both) limit_fields = LimitFields::max_tokens;
  } else {
    return false;
  }
  return true;
}

Format Dialect::format(const Request& request) const {
  const auto found = formats.find(format_key(*this, request));
  return found == formats.end() ? Format::schema : found->second;
}

int Dialect::context_tokens() const {
  return std::min(stated_context.value_or(INT32_MAX), guessed_context ? guessed_context->tokens : INT32_MAX);
}

std::vector<std::string> Dialect::describe() const {
  std::vector<std::string> lines;
  const auto add = [&](bool in_force, std::string line) {
    if (in_force) lines.push_back(std::move(line));
  };
  for (const auto& [key, format] : formats) {
    const std::string calls = fmt::format("in {}{} calls, ", key.second ? "streamed " : "", name(key.first));
    add(format == Format::plain_schema, calls + "the full JSON schema was refused, so a plainer one is sent");
    add(format == Format::object, calls + "JSON schemas were refused, so JSON object mode is used");
    add(format == Format::none, calls + "response_format was refused, so only the prompt asks for JSON");
  }
  add(limit_fields == LimitFields::max_completion_tokens, "the output limit is sent only as max_completion_tokens");
  add(limit_fields == LimitFields::max_tokens, "the output limit is sent only as max_tokens");
  add(overruns_limit, "the model thinks past its output limit, so calls are streamed and stopped there");
  add(thinking_off, "thinking is turned off with enable_thinking");
  add(always_stream, "every request is streamed, as the model demands");
  add(never_stream, "streaming was refused, so replies arrive whole");
  add(fold_system, "the system message is folded into the first user turn");
  add(unopened_thoughts, "thoughts come without an opening tag, so streamed text waits for the closing one");
  add(thinking.largest() > 0,
      fmt::format("the model thinks, so up to {} more output tokens are allowed", thinking.largest()));
  add(most_output.has_value(), fmt::format("the output limit is at most {} tokens", most_output.value_or(0)));
  add(context_tokens() < INT32_MAX, fmt::format("prompts are fitted to a context of {} tokens", context_tokens()));
  for (const std::string& field : dropped_fields) lines.push_back(field + " was refused, so it is left out");
  return lines;
}

}  // namespace world_npc::model
