#include "dream/compiler/node.h"

#include <utility>

namespace world_npc::dream {
namespace {

bool is_point(const Datum& datum) {
  return datum.items.size() == 2 && datum.items[0].is_number && datum.items[1].is_number;
}

Point to_point(const Datum& datum) { return {datum.items[0].value, datum.items[1].value}; }

}  // namespace

const Datum* Datum::find(std::string_view field) const {
  for (const Datum& item : items) {
    if (item.source->field == field) return &item;
  }
  return nullptr;
}

double Datum::number(std::string_view field, double fallback) const {
  const Datum* found = find(field);
  return found != nullptr && found->is_number ? found->value : fallback;
}

std::string_view Datum::text(std::string_view field) const {
  const Datum* found = find(field);
  return found != nullptr ? found->word : std::string_view();
}

bool Datum::has_point(std::string_view field) const {
  const Datum* found = find(field);
  return found != nullptr && is_point(*found);
}

Point Datum::point(std::string_view field) const { return has_point(field) ? to_point(*find(field)) : Point(); }

Vec3 Datum::vec3(std::string_view field, Vec3 fallback) const {
  const Datum* found = find(field);
  if (found == nullptr || found->items.size() != 3) return fallback;
  return {found->items[0].value, found->items[1].value, found->items[2].value};
}

std::vector<std::string> Datum::strings(std::string_view field) const {
  std::vector<std::string> result;
  if (const Datum* found = find(field)) {
    for (const Datum& item : found->items) result.emplace_back(item.word);
  }
  return result;
}

std::vector<Point> Datum::points(std::string_view field) const {
  std::vector<Point> result;
  if (const Datum* found = find(field)) {
    for (const Datum& item : found->items) {
      if (is_point(item)) result.push_back(to_point(item));
    }
  }
  return result;
}

const Node* Node::child(std::string_view keyword) const {
  for (const Node& node : children) {
    if (node.keyword() == keyword) return &node;
  }
  return nullptr;
}

std::vector<const Node*> Node::all(std::string_view keyword) const {
  std::vector<const Node*> result;
  for (const Node& node : children) {
    if (node.keyword() == keyword) result.push_back(&node);
  }
  return result;
}

void Node::refuse(std::string_view field, Problem problem) const {
  if (field.empty()) dream::refuse(*statement, std::move(problem));
  const Value* given = statement->find(field);
  dream::refuse(*statement, field, given != nullptr ? given->at : statement->at, std::move(problem));
}

void Node::require(bool holds, ErrorCode code, std::string_view field, std::string_view message,
                   std::string_view hint) const {
  if (!holds) refuse(field, {code, std::string(message), std::string(hint)});
}

}  // namespace world_npc::dream
