#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "base/json.h"
#include "model/dialect.h"
#include "model/request.h"

namespace world_npc::model {

// What earlier attempts of one request have changed about the next.
struct Amendments {
  int context_tokens = 0;
  int output_factor = 1;
  std::string fault;  // From Request::check, with the reply that had it.
  std::string faulty_reply;
};

struct Prompt {
  std::string body;
  int message_tokens = 0;  // Estimated, as is the next.
  int schema_tokens = 0;   // Hosted services bill the schema as input.
  int output_limit = 0;
};

// The body of one attempt, fitted to the context; nullopt if it cannot be.
[[nodiscard]] std::optional<Prompt> write_prompt(const Request& request, const Amendments& amendments,
                                                 const Dialect& dialect, std::string_view model,
                                                 const Json& extra_body);

}  // namespace world_npc::model
