#include "base/json_writer.h"

#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "base/text.h"

namespace world_npc {
namespace {

bool is_plain(char c) { return c >= ' ' && c != '"' && c != '\\' && static_cast<unsigned char>(c) < 0x80; }

void append_escaped(std::string& out, std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    const std::size_t start = at;
    while (at < text.size() && is_plain(text[at])) ++at;
    out.append(text, start, at - start);
    if (at == text.size()) return;
    const char32_t character = next_character(text, at);
    if (character == '"' || character == '\\') {
      out += {'\\', static_cast<char>(character)};
    } else if (character == '\n') {
      out += "\\n";
    } else if (character < ' ') {
      out += fmt::format("\\u{:04x}", static_cast<unsigned>(character));
    } else {
      append_character(out, character);
    }
  }
}

template <class Number>
JsonWriter& write_number(JsonWriter& out, Number number) {
  std::array<char, 32> digits;
  return out.raw({digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr});
}

}  // namespace

JsonWriter& JsonWriter::begin_object() { return open('{'); }
JsonWriter& JsonWriter::end_object() { return close('}'); }
JsonWriter& JsonWriter::begin_array() { return open('['); }
JsonWriter& JsonWriter::end_array() { return close(']'); }

JsonWriter& JsonWriter::key(std::string_view name) {
  value(name).text_ += ':';
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::null() { return raw("null"); }
JsonWriter& JsonWriter::value(bool truth) { return raw(truth ? "true" : "false"); }
JsonWriter& JsonWriter::value(Point point) { return begin_array().value(point.x).value(point.y).end_array(); }
JsonWriter& JsonWriter::signed_value(std::int64_t number) { return write_number(*this, number); }
JsonWriter& JsonWriter::unsigned_value(std::uint64_t number) { return write_number(*this, number); }

JsonWriter& JsonWriter::value(std::string_view text) {
  append_escaped(open('"').text_, text);
  return close('"');
}

JsonWriter& JsonWriter::value(double number) {
  if (!std::isfinite(number)) return null();
  // Whole numbers would otherwise come out as 1e+05, which some clients refuse for an integer.
  if (std::abs(number) < 0x1p53 && number == std::trunc(number)) return signed_value(static_cast<std::int64_t>(number));
  return write_number(*this, number);
}

JsonWriter& JsonWriter::raw(std::string_view json) {
  if (needs_comma_) text_ += ',';
  text_ += json;
  needs_comma_ = true;
  return *this;
}

JsonWriter& JsonWriter::field_or_null(std::string_view name, std::string_view text) {
  return text.empty() ? key(name).null() : field(name, text);
}

JsonWriter& JsonWriter::open(char bracket) {
  if (needs_comma_) text_ += ',';
  text_ += bracket;
  needs_comma_ = false;
  return *this;
}

JsonWriter& JsonWriter::close(char bracket) {
  text_ += bracket;
  needs_comma_ = true;
  return *this;
}

}  // namespace world_npc
