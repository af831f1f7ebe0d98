#include "dream/compiler/syntax.h"

#include <utility>

#include <fmt/format.h>

namespace world_npc::dream {
namespace {

std::string_view line_of(std::string_view text, int line) {
  for (; line > 1; --line) text.remove_prefix(text.find('\n') + 1);
  return text.substr(0, text.find('\n'));
}

}  // namespace

const Value* Statement::find(std::string_view field) const {
  for (const Value& value : fields) {
    if (value.field == field) return &value;
  }
  return nullptr;
}

void refuse(Position at, std::string path, Problem problem) {
  if (problem.hint.empty() && !problem.expected.empty()) problem.hint = "expected " + problem.expected;
  throw CompileError{.code = problem.code,
                     .line = at.line,
                     .column = at.column,
                     .message = std::move(problem.message),
                     .path = std::move(path),
                     .expected = std::move(problem.expected),
                     .module = at.source->module,
                     .hint = std::move(problem.hint),
                     .excerpt = std::string(line_of(at.source->text, at.line))};
}

void refuse(const Statement& statement, Problem problem) { refuse(statement.at, statement.path, std::move(problem)); }

void refuse(const Statement& statement, std::string_view field, Position at, Problem problem) {
  refuse(at, fmt::format("{}/{}", statement.path, field), std::move(problem));
}

Problem over_budget(std::size_t limit, std::string_view what, std::string hint) {
  return {ErrorCode::budget, fmt::format("there are more than {} {}", limit, what), std::move(hint),
          fmt::format("at most {}", limit)};
}

}  // namespace world_npc::dream
