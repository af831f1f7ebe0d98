#include "base/json.h"

#include <algorithm>

#include "base/json_document.h"
#include "base/json_writer.h"
#include "base/text.h"

namespace world_npc {
namespace {

using Kind = JsonDocument::Kind;

void write(JsonWriter& out, const JsonDocument& document, std::uint32_t at) {
  const JsonDocument::Node& node = document.nodes[at];
  switch (node.kind) {
    case Kind::null: out.null(); return;
    case Kind::boolean: out.value(node.integer != 0); return;
    case Kind::integer: out.value(node.integer); return;
    case Kind::real: out.value(node.real); return;
    case Kind::long_integer: out.raw(document.view(node.text)); return;
    case Kind::string: out.value(document.view(node.text)); return;
    case Kind::array:
    case Kind::object: break;
  }
  const bool object = node.kind == Kind::object;
  object ? out.begin_object() : out.begin_array();
  for (std::uint32_t child = at + 1; child < node.items.after; child = document.after(child)) {
    if (object) out.key(document.key_of(child));
    write(out, document, child);
  }
  object ? out.end_object() : out.end_array();
}

}  // namespace

bool Json::is_null() const { return exists() && document_->nodes[node_].kind == Kind::null; }
bool Json::is_bool() const { return exists() && document_->nodes[node_].kind == Kind::boolean; }
bool Json::is_string() const { return exists() && document_->nodes[node_].kind == Kind::string; }
bool Json::is_array() const { return exists() && document_->nodes[node_].kind == Kind::array; }
bool Json::is_object() const { return exists() && document_->nodes[node_].kind == Kind::object; }

bool Json::is_number() const {
  if (!exists()) return false;
  const Kind kind = document_->nodes[node_].kind;
  return kind == Kind::integer || kind == Kind::real || kind == Kind::long_integer;
}

bool Json::boolean() const { return is_bool() && document_->nodes[node_].integer != 0; }

double Json::number() const {
  if (!is_number()) return 0;
  const JsonDocument::Node& node = document_->nodes[node_];
  if (node.kind == Kind::real) return node.real;
  if (node.kind == Kind::long_integer) return std::stod(std::string(document_->view(node.text)));
  return static_cast<double>(node.integer);
}

std::int64_t Json::integer() const {
  if (exists() && document_->nodes[node_].kind == Kind::integer) return document_->nodes[node_].integer;
  const double value = number();
  return value >= 0x1p63 ? INT64_MAX : static_cast<std::int64_t>(std::max(value, -0x1p63));
}

std::string_view Json::text() const { return is_string() ? document_->view(document_->nodes[node_].text) : ""; }
std::string_view Json::key() const { return exists() ? document_->key_of(node_) : ""; }

std::size_t Json::size() const { return is_array() || is_object() ? document_->nodes[node_].items.count : 0; }

Json Json::operator[](std::string_view key) const {
  if (!is_object()) return {};
  for (std::uint32_t child = node_ + 1; child < document_->after(node_); child = document_->after(child)) {
    if (document_->key_of(child) == key) return {document_, child};
  }
  return {};
}

Json Json::member(std::string_view key) const {
  if (!is_object()) return {};
  for (std::uint32_t child = node_ + 1; child < document_->after(node_); child = document_->after(child)) {
    std::string_view written = document_->key_of(child);
    if (written.starts_with(' ') || written.ends_with(' ')) written = trim(written);
    if (written.size() == key.size() && equals_ignoring_case(written, key)) return {document_, child};
  }
  return {};
}

Json Json::at(std::size_t position) const {
  if (position >= size()) return {};
  std::uint32_t child = node_ + 1;
  for (; position > 0; --position) child = document_->after(child);
  return {document_, child};
}

Json::Iterator Json::begin() const { return Iterator(exists() ? Json(document_, node_ + 1) : Json()); }
Json::Iterator Json::end() const { return Iterator({nullptr, exists() ? document_->after(node_) : 0}); }

Json::Iterator& Json::Iterator::operator++() {
  at_.node_ = at_.document_->after(at_.node_);
  return *this;
}

int Json::line() const {
  if (!exists()) return 0;
  const auto& starts = document_->line_starts;
  return static_cast<int>(std::ranges::upper_bound(starts, document_->nodes[node_].source_offset) - starts.begin());
}

int Json::column() const {
  if (!exists()) return 0;
  const std::uint32_t start = document_->line_starts[static_cast<std::size_t>(line() - 1)];
  return static_cast<int>(document_->nodes[node_].source_offset - start) + 1;
}

std::string Json::dump() const {
  JsonWriter out;
  if (exists()) write(out, *document_, node_);
  return out.take();
}

}  // namespace world_npc
