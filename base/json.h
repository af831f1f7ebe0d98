#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "base/result.h"

namespace world_npc {

struct JsonDocument;

enum class JsonSyntax {
  strict,
  relaxed,  // As people write it: comments and trailing commas too.
};

// A read-only JSON value that knows its place in the source. nlohmann/json does the parsing; this view keeps its
// ten seconds of compile time in one file, and stores a large world in a fraction of the memory.
//
// Copies are cheap, and each keeps the whole document alive. No call throws: a member that is not there is a
// "missing" value, and a value of another kind reads as empty, zero or false.
class Json {
 public:
  static constexpr std::size_t kMaxDepth = 64;

  Json() = default;

  // The error has a line and column but no file.
  [[nodiscard]] static Result<Json, Diagnostic> parse(std::string_view text, JsonSyntax syntax = JsonSyntax::strict);
  // For a text so large that a copy of it matters.
  [[nodiscard]] static Result<Json, Diagnostic> parse_relaxed(std::string text);

  [[nodiscard]] bool exists() const { return document_ != nullptr; }
  [[nodiscard]] bool is_null() const;
  [[nodiscard]] bool is_bool() const;
  [[nodiscard]] bool is_number() const;
  [[nodiscard]] bool is_string() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_object() const;

  [[nodiscard]] bool boolean() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] std::int64_t integer() const;  // Toward zero, and clamped to the type.
  [[nodiscard]] std::string_view text() const;
  [[nodiscard]] std::string string() const { return std::string(text()); }
  // Text as it is, and any other value as its JSON: for an id or a time, which may be written as a number.
  [[nodiscard]] std::string as_written() const { return is_string() ? string() : dump(); }

  // The first member with this key.
  [[nodiscard]] Json operator[](std::string_view key) const;
  // The same for a key as people type it: in any letter case, and with spaces around it.
  [[nodiscard]] Json member(std::string_view key) const;
  // The item at this position, in linear time.
  [[nodiscard]] Json at(std::size_t position) const;
  [[nodiscard]] std::size_t size() const;
  // The key under which this value stands in its object.
  [[nodiscard]] std::string_view key() const;

  // Over the items of an array or the members of an object, in the source's order.
  class Iterator;
  [[nodiscard]] Iterator begin() const;
  [[nodiscard]] Iterator end() const;

  // From 1; 0 for a missing value.
  [[nodiscard]] int line() const;
  [[nodiscard]] int column() const;

  // Compact JSON; empty for a missing value.
  [[nodiscard]] std::string dump() const;

 private:
  Json(std::shared_ptr<const JsonDocument> document, std::uint32_t node)
      : document_(std::move(document)), node_(node) {}

  std::shared_ptr<const JsonDocument> document_;
  std::uint32_t node_ = 0;
};

class Json::Iterator {
 public:
  explicit Iterator(Json at) : at_(std::move(at)) {}
  const Json& operator*() const { return at_; }
  Iterator& operator++();
  bool operator==(const Iterator& other) const { return at_.node_ == other.at_.node_; }

 private:
  Json at_;
};

}  // namespace world_npc
