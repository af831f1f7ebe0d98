#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/geometry.h"
#include "dream/compiler/syntax.h"
#include "dream/space.h"

namespace world_npc::dream {

// A value with its arithmetic done. The accessors read the fields of a statement or call, whose shapes check() has
// vouched for; an absent field gives the fallback, or else zero or nothing.
struct Datum {
  const Value* source = nullptr;
  bool is_number = false;
  double value = 0;
  std::string_view word;  // A name, a string, "true" or "false", or the name called.
  std::vector<Datum> items;

  [[nodiscard]] const Datum* find(std::string_view field) const;
  [[nodiscard]] bool has(std::string_view field) const { return find(field) != nullptr; }
  [[nodiscard]] double number(std::string_view field, double fallback = 0) const;
  [[nodiscard]] int whole(std::string_view field) const { return static_cast<int>(number(field)); }
  [[nodiscard]] std::string_view text(std::string_view field) const;
  [[nodiscard]] std::string string(std::string_view field) const { return std::string(text(field)); }
  [[nodiscard]] bool flag(std::string_view field) const { return text(field) == "true"; }
  [[nodiscard]] Point point(std::string_view field) const;
  [[nodiscard]] Vec3 vec3(std::string_view field, Vec3 fallback = {}) const;
  [[nodiscard]] std::vector<std::string> strings(std::string_view field) const;
  // These two also suit a carried field, which may hold anything.
  [[nodiscard]] bool has_point(std::string_view field) const;
  [[nodiscard]] std::vector<Point> points(std::string_view field) const;
};

// A statement after expansion: constants and repeats are gone, and a `use` holds its component's statements.
struct Node : Datum {
  const Statement* statement = nullptr;
  std::vector<Node> children;

  [[nodiscard]] std::string_view keyword() const { return statement->keyword; }
  [[nodiscard]] const std::string& id() const { return statement->name; }
  [[nodiscard]] const Node* child(std::string_view keyword) const;
  [[nodiscard]] std::vector<const Node*> all(std::string_view keyword) const;

  // Points at `field`, or at the statement if that is empty or absent.
  [[noreturn]] void refuse(std::string_view field, Problem problem) const;
  void require(bool holds, ErrorCode code, std::string_view field, std::string_view message,
               std::string_view hint) const;
};

}  // namespace world_npc::dream
