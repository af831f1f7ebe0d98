#pragma once

#include <cstdint>
#include <string_view>

#include "model/job.h"
#include "model/stats.h"
#include "model/thoughts.h"

// Counts an attempt's tokens, from what the server reported and what it sent.
namespace world_npc::model {

// What the attempt cost: as reported, else as estimated. One that was abandoned costs all that it reserved, or what it
// was seen to write if that is more.
[[nodiscard]] Tokens tokens_used(const Attempt& attempt);

// Whether the reasoning streamed so far is surely past the output limit, which the server therefore does not keep to.
[[nodiscard]] bool thinks_past_limit(const Attempt& attempt);

struct ThoughtSize {
  std::int64_t tokens = 0;
  bool inferred = false;  // Nothing shows it but a bill far above the text.
};

// How much of the output was thought. `speech` is what was found in `content`.
[[nodiscard]] ThoughtSize thought_size(const Response& response, std::string_view content, const VisibleText& speech);

}  // namespace world_npc::model
