#pragma once

#include <map>
#include <span>
#include <string_view>
#include <utility>

#include "dream/compiler/syntax.h"

namespace world_npc::dream {

// A file's top-level statements, by kind and name. An asset counts as an object.
class Globals {
 public:
  explicit Globals(const File& file);

  [[nodiscard]] const Statement* find(std::string_view kind, std::string_view name) const;
  [[nodiscard]] std::vector<std::string_view> names(std::string_view kind) const;

 private:
  std::map<std::pair<std::string_view, std::string_view>, const Statement*> statements_;
};

// Refuses a bad, missing or repeated id among the statements of one block, which already have their rules.
void check_ids(std::span<const Statement> block, int version);

// Refuses too many, repeated or reserved formals.
void check_formals(const Statement& component);

// Refuses a component that uses itself, however indirectly. The file's references are known to be sound.
void check_recursion(const File& file, const Globals& globals);

// The items of an array field; none if the field is absent.
[[nodiscard]] std::span<const Value> items_of(const Statement& statement, std::string_view field);

}  // namespace world_npc::dream
