#pragma once

#include <string>
#include <string_view>

#include "base/diagnostic.h"

namespace world_npc::dream {

// docs/dream.md gives the cause of each.
enum class ErrorCode {
  agent,
  arity,
  budget,
  compile,
  constructor,
  context,
  cycle,
  duplicate_id,
  economy,
  empty,
  field_duplicate,
  field_required,
  field_unknown,
  id,
  lex,
  module,
  number,
  parameters,
  placement,
  population,
  reference,
  rule,
  schema,
  syntax,
  type,
  version,
  world,
};

// Such as "E_SCHEMA".
[[nodiscard]] std::string_view to_string(ErrorCode code);

// The first mistake in a Dream project.
struct CompileError {
  ErrorCode code = ErrorCode::compile;
  int line = 1;    // From 1.
  int column = 1;  // From 1, in characters.
  std::string message;
  std::string path;      // Such as dream/object:crate/part:slab/size.
  std::string expected;  // What would have been accepted there; may be empty.
  std::string module;    // Empty when the entry file is at fault.
  std::string hint;
  std::string excerpt;  // The line at fault.
};

// `entry_file` names the compiled file. An error in a module is put down to <module>.dream in the same folder.
[[nodiscard]] Diagnostic to_diagnostic(const CompileError& error, std::string_view entry_file);

}  // namespace world_npc::dream
