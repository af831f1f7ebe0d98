#include "dream/error.h"

#include <fmt/format.h>

namespace world_npc::dream {

std::string_view to_string(ErrorCode code) {
  switch (code) {
    case ErrorCode::agent: return "E_AGENT";
    case ErrorCode::arity: return "E_ARITY";
    case ErrorCode::budget: return "E_BUDGET";
    case ErrorCode::compile: return "E_COMPILE";
    case ErrorCode::constructor: return "E_CONSTRUCTOR";
    case ErrorCode::context: return "E_CONTEXT";
    case ErrorCode::cycle: return "E_CYCLE";
    case ErrorCode::duplicate_id: return "E_DUPLICATE_ID";
    case ErrorCode::economy: return "E_ECONOMY";
    case ErrorCode::empty: return "E_EMPTY";
    case ErrorCode::field_duplicate: return "E_FIELD_DUPLICATE";
    case ErrorCode::field_required: return "E_FIELD_REQUIRED";
    case ErrorCode::field_unknown: return "E_FIELD_UNKNOWN";
    case ErrorCode::id: return "E_ID";
    case ErrorCode::lex: return "E_LEX";
    case ErrorCode::module: return "E_MODULE";
    case ErrorCode::number: return "E_NUMBER";
    case ErrorCode::parameters: return "E_PARAMETERS";
    case ErrorCode::placement: return "E_PLACEMENT";
    case ErrorCode::population: return "E_POPULATION";
    case ErrorCode::reference: return "E_REFERENCE";
    case ErrorCode::rule: return "E_RULE";
    case ErrorCode::schema: return "E_SCHEMA";
    case ErrorCode::syntax: return "E_SYNTAX";
    case ErrorCode::type: return "E_TYPE";
    case ErrorCode::version: return "E_VERSION";
    case ErrorCode::world: return "E_WORLD";
  }
  return {};
}

Diagnostic to_diagnostic(const CompileError& error, std::string_view entry_file) {
  const std::string_view folder = entry_file.substr(0, entry_file.find_last_of('/') + 1);
  return {.code = std::string(to_string(error.code)),
          .file = error.module.empty() ? std::string(entry_file) : fmt::format("{}{}.dream", folder, error.module),
          .line = error.line,
          .column = error.column,
          .message = error.message,
          .hint = error.hint,
          .excerpt = error.excerpt};
}

}  // namespace world_npc::dream
