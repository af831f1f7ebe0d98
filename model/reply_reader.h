#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"

namespace world_npc::model {

// What a response body has said so far.
struct Response {
  [[nodiscard]] bool finished() const { return done || !finish_reason.empty(); }
  [[nodiscard]] bool cut() const;  // By the output limit.
  [[nodiscard]] bool silent() const { return content.empty() && reasoning.empty() && !finished(); }

  std::string content;
  std::string reasoning;      // Only ever measured.
  std::string finish_reason;  // In lower case.
  std::optional<std::int64_t> input_tokens;
  std::optional<std::int64_t> output_tokens;
  std::optional<std::int64_t> reasoning_tokens;  // A part of the output.
  bool refused = false;
  bool called_tools = false;
  bool streamed = false;
  bool done = false;      // The stream's end marker was seen.
  bool not_json = false;  // A body that is neither JSON nor a stream.
  Json error;             // An object or a string, if the server sent one.
};

// Reads a chat completion from bytes split anywhere. The body itself, not its content type, tells whether it is one
// JSON value or server-sent events.
class ReplyReader {
 public:
  void feed(std::string_view bytes);
  void finish();

  [[nodiscard]] const Response& response() const { return response_; }
  // A body that was not a stream, without leading blank lines.
  [[nodiscard]] std::string_view plain_body() const { return plain_ ? pending_ : std::string_view(); }

 private:
  void read_line(std::string_view line);
  void end_event();
  bool read_value(std::string_view source);
  void read_usage(const Json& usage);
  void read_choice(const Json& choice);

  Response response_;
  std::string pending_;  // The unfinished line, or all of a plain body.
  std::string event_;
  std::string split_character_;  // Its first part, until the next event brings the rest.
  bool plain_ = false;
  bool after_cr_ = false;
};

}  // namespace world_npc::model
