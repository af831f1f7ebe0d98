#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json_writer.h"

namespace world_npc::model {

// Writes the parts of a JSON Schema in the form that strict servers take.
struct SchemaWriter {
  using Members = std::vector<std::pair<std::string_view, std::string>>;

  // Lengths, counts and patterns steer a small model's grammar, but some hosted services refuse them.
  bool bounded = true;

  [[nodiscard]] std::string text(std::size_t min_length, std::size_t max_length) const {
    JsonWriter out;
    out.begin_object().field("type", "string");
    if (bounded) out.field("minLength", min_length).field("maxLength", max_length);
    return out.end_object().take();
  }

  [[nodiscard]] std::string pattern(std::string_view expression) const {
    JsonWriter out;
    out.begin_object().field("type", "string");
    if (bounded) out.field("pattern", expression);
    return out.end_object().take();
  }

  template <class Texts>
  [[nodiscard]] static std::string one_of(const Texts& texts) {
    return JsonWriter().begin_object().field("type", "string").array_field("enum", texts).end_object().take();
  }

  [[nodiscard]] std::string array(std::string_view item, int min_items, int max_items) const {
    JsonWriter out;
    out.begin_object().field("type", "array").key("items").raw(item);
    if (bounded) out.field("minItems", min_items).field("maxItems", max_items);
    return out.end_object().take();
  }

  // Every member is required, and a grammar writes them in this order.
  [[nodiscard]] static std::string object(const Members& members) {
    JsonWriter out;
    std::vector<std::string_view> keys;
    out.begin_object().field("type", "object").key("properties").begin_object();
    for (const auto& [key, schema] : members) out.key(keys.emplace_back(key)).raw(schema);
    return out.end_object().array_field("required", keys).field("additionalProperties", false).end_object().take();
  }
};

}  // namespace world_npc::model
