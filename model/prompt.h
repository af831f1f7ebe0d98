#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "model/dialect.h"
#include "model/request.h"

namespace world_npc::model {

// What earlier attempts of one request have changed about the next.
struct Amendments {
  int context_tokens = INT32_MAX;       // Lowered when the server finds the prompt too long.
  bool context_was_full = false;        // A server error that may have come of other calls.
  int thinking_tokens = 0;              // The least that is allowed for thinking.
  int affordable_thinking = INT32_MAX;  // The most, which overrules that.
  int output_factor = 1;
  std::string fault;  // From Request::check, with the reply that had it.
  std::string faulty_reply;
};

struct Prompt {
  std::string body;
  int message_tokens = 0;  // Estimated, as is the next.
  int schema_tokens = 0;   // Hosted services bill the schema as input.
  int output_limit = 0;
  int thinking_tokens = 0;        // The part of the limit that is meant for thinking.
  bool at_most_thinking = false;  // No larger part can be had.
};

// The body of one attempt; nullopt if it cannot be made to fit. The prompt and the answer share `assumed_context`.
// Thinking comes on top of that, and is squeezed only by a context that the server itself has shown.
[[nodiscard]] std::optional<Prompt> write_prompt(const Request& request, const Amendments& amendments,
                                                 const Dialect& dialect, int assumed_context, std::string_view model,
                                                 const Json& extra_body);

}  // namespace world_npc::model
