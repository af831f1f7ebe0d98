#pragma once

#include <string>

#include <fmt/format.h>

#include "base/diagnostic.h"

namespace world_npc::wire {

// Names the field too: NaN, Infinity and 1e999 are not JSON, so they never reach the check of the field that has them.
[[nodiscard]] inline std::string describe_syntax_fault(const Diagnostic& fault) {
  return fmt::format("at line {}, column {} of the body{}: {}", fault.line, fault.column,
                     fault.last_key.empty() ? "" : ", after " + in_quotes(fault.last_key), fault.message);
}

}  // namespace world_npc::wire
