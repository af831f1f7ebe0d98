#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/json.h"
#include "base/time_zone.h"

namespace world_npc::cli {

// One call that a simulation makes as a backend.
struct ScriptStep {
  std::optional<Moment> at;
  std::int64_t after_ms = 0;  // World time after `at`, or else after the step before.
  std::string method;
  std::string target;
  Json body;
  int line = 0;
};

// The file holds one JSON object a line, or one array of them. Reports every problem.
[[nodiscard]] Result<std::vector<ScriptStep>, Diagnostics> read_script(const std::string& file, const TimeZone& zone);

}  // namespace world_npc::cli
