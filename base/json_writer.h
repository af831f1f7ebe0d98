#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/geometry.h"

namespace world_npc {

// Writes compact JSON straight into a string, and puts in the commas:
//   out.begin_object().field("x", 1).key("tags").begin_array().value("a").end_array().end_object();
// Building a tree first costs eight times as much for each event. Bytes that are not UTF-8 become U+FFFD.
class JsonWriter {
 public:
  JsonWriter& begin_object();
  JsonWriter& end_object();
  JsonWriter& begin_array();
  JsonWriter& end_array();
  JsonWriter& key(std::string_view name);

  JsonWriter& null();
  JsonWriter& value(std::string_view text);
  JsonWriter& value(const char* text) { return value(std::string_view(text)); }
  JsonWriter& value(bool truth);
  JsonWriter& value(double number);  // The shortest form that reads back the same; null if not finite.
  JsonWriter& value(Point point);    // As [x, y].
  template <std::signed_integral Integer>
  JsonWriter& value(Integer number) {
    return signed_value(number);
  }
  template <std::unsigned_integral Integer>
  JsonWriter& value(Integer number) {
    return unsigned_value(number);
  }
  // `json` is one valid value.
  JsonWriter& raw(std::string_view json);

  template <class Value>
  JsonWriter& field(std::string_view name, const Value& content) {
    return key(name).value(content);
  }
  // Null in place of empty text.
  JsonWriter& field_or_null(std::string_view name, std::string_view text);
  template <class Values>
  JsonWriter& array(const Values& values) {
    begin_array();
    for (const auto& item : values) value(item);
    return end_array();
  }
  template <class Values>
  JsonWriter& array_field(std::string_view name, const Values& values) {
    return key(name).array(values);
  }

  // Leaves the writer empty.
  [[nodiscard]] std::string take() {
    needs_comma_ = false;
    return std::exchange(text_, {});
  }

 private:
  JsonWriter& signed_value(std::int64_t number);
  JsonWriter& unsigned_value(std::uint64_t number);
  JsonWriter& open(char bracket);
  JsonWriter& close(char bracket);

  std::string text_;
  bool needs_comma_ = false;
};

}  // namespace world_npc
