#include "dream/compiler/names.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "dream/compiler/schema.h"

namespace world_npc::dream {
namespace {

constexpr std::size_t kMaxIdLength = 32;
constexpr std::size_t kMaxFormals = 8;

bool is_reserved(std::string_view name) { return name == "true" || name == "false" || name == "sin" || name == "cos"; }

bool is_id(std::string_view name) {
  const bool has_capital = std::ranges::any_of(name, [](char c) { return c >= 'A' && c <= 'Z'; });
  return !name.empty() && name.size() <= kMaxIdLength && name[0] != '_' && !has_capital && !is_reserved(name);
}

void check_id(const Statement& statement) {
  const auto bad = [&](std::string message, std::string hint) {
    refuse(statement.name_at, statement.path, {ErrorCode::id, std::move(message), std::move(hint)});
  };
  if (statement.rule->naming != Naming::named) {
    if (!statement.name.empty()) bad(fmt::format("{} takes no id", statement.keyword), "remove the id");
  } else if (statement.name.empty()) {
    bad(fmt::format("{} needs an id", statement.keyword), fmt::format("write {} some_name(...)", statement.keyword));
  } else if (!is_id(statement.name)) {
    bad(fmt::format("{} cannot be an id", in_quotes(statement.name)),
        "use up to 32 lower-case letters, digits and underscores, from a letter; true, false, sin and cos are taken");
  }
}

// False while a component's uses are being followed.
using Visited = std::map<const Statement*, bool>;

void follow_uses(const Statement& statement, const Globals& globals, Visited& visited) {
  for (const Statement& child : statement.children) follow_uses(child, globals, visited);
  if (statement.keyword != "use") return;
  const Statement* component = globals.find("component", statement.find("component")->bare_name());
  const auto [entry, is_new] = visited.try_emplace(component, false);
  if (is_new) follow_uses(*component, globals, visited);
  if (!is_new && !entry->second) {
    refuse(statement, {ErrorCode::cycle, fmt::format("the component {} uses itself", in_quotes(component->name)),
                       "use repeat for copies; components cannot recurse"});
  }
  entry->second = true;
}

}  // namespace

Globals::Globals(const File& file) {
  for (const Statement& statement : file.statements) {
    const std::string_view kind = statement.keyword == "asset" ? "object" : statement.keyword;
    statements_.try_emplace({kind, statement.name}, &statement);
  }
}

const Statement* Globals::find(std::string_view kind, std::string_view name) const {
  const auto found = statements_.find({kind, name});
  return found == statements_.end() ? nullptr : found->second;
}

std::vector<std::string_view> Globals::names(std::string_view kind) const {
  std::vector<std::string_view> result;
  for (const auto& [key, statement] : statements_) {
    if (key.first == kind) result.push_back(key.second);
  }
  return result;
}

void check_ids(std::span<const Statement> block, int version) {
  std::map<std::pair<std::string_view, std::string_view>, int> first_lines;
  for (const Statement& statement : block) {
    if (version == 2) check_id(statement);
    const bool is_once = statement.rule->naming == Naming::once;
    // Dream 1 keeps the keywords' names apart, and lets the shapes of an object share one.
    const bool may_repeat = version == 1 && !is_once && (statement.rule->in & kTop) == 0;
    if (may_repeat || statement.rule->naming == Naming::repeated) continue;
    const std::string_view kind = is_once || version == 1 ? statement.keyword : "";
    const auto [first, is_new] = first_lines.try_emplace({kind, statement.name}, statement.at.line);
    if (is_new) continue;
    refuse(is_once ? statement.at : statement.name_at, statement.path,
           {ErrorCode::duplicate_id,
            fmt::format("{} is already used on line {}", in_quotes(is_once ? kind : statement.name), first->second),
            is_once ? "a block takes only one" : "rename one: all the statements of a block share their ids"});
  }
}

void check_formals(const Statement& component) {
  std::set<std::string_view> seen;
  for (const std::string_view field : {"params", "materials"}) {
    for (const Value& formal : items_of(component, field)) {
      if (!is_reserved(formal.bare_name()) && seen.insert(formal.bare_name()).second && seen.size() <= kMaxFormals)
        continue;
      refuse(component, field, formal.at,
             {ErrorCode::parameters,
              fmt::format("{} cannot be a formal here", in_quotes(formal.bare_name())),
              {},
              fmt::format("at most {} different names in params and materials together", kMaxFormals)});
    }
  }
}

void check_recursion(const File& file, const Globals& globals) {
  Visited visited;
  for (const Statement& statement : file.statements) follow_uses(statement, globals, visited);
}

std::span<const Value> items_of(const Statement& statement, std::string_view field) {
  const Value* list = statement.find(field);
  return list != nullptr ? std::span<const Value>(list->items) : std::span<const Value>();
}

}  // namespace world_npc::dream
