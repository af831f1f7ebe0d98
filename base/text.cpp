#include "base/text.h"

#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <array>

namespace world_npc {
namespace {

constexpr char32_t kReplacement = 0xFFFD;

char lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
bool is_continuation(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }
}  // namespace

char32_t next_character(std::string_view text, std::size_t& position) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  std::size_t after = position;
  UChar32 character = 0;
  U8_NEXT(bytes, after, text.size(), character);  // NOLINT(bugprone-inc-dec-in-conditions): within ICU's macro
  position = character < 0 ? position + 1 : after;
  return character < 0 ? kReplacement : static_cast<char32_t>(character);
}

char32_t first_character(std::string_view text) {
  std::size_t position = 0;
  return text.empty() ? 0 : next_character(text, position);
}

char32_t last_character(std::string_view text) {
  return first_character(text.substr(without_last_character(text).size()));
}

std::string_view without_last_character(std::string_view text) {
  std::size_t last = text.empty() ? 0 : text.size() - 1;
  while (last > 0 && is_continuation(text[last])) --last;
  return text.substr(0, last);
}

void append_character(std::string& text, char32_t character) {
  if (character < 0x80) return text.push_back(static_cast<char>(character));
  std::array<char, U8_MAX_LENGTH> bytes{};
  std::size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, U_IS_SURROGATE(character) || character > UCHAR_MAX_VALUE ? kReplacement : character);
  text.append(bytes.data(), size);
}

bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

bool is_valid_utf8(std::string_view text) {
  if (is_ascii(text)) return true;
  for (std::size_t position = 0; position < text.size();) {
    const std::size_t start = position;
    if (next_character(text, position) == kReplacement && position == start + 1) return false;
  }
  return true;
}

std::string repair_utf8(std::string_view text) {
  std::string repaired;
  repaired.reserve(text.size());
  for (std::size_t position = 0; position < text.size();) append_character(repaired, next_character(text, position));
  return repaired;
}

std::size_t count_characters(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, is_continuation));
}

std::string_view first_characters(std::string_view text, std::size_t count) {
  std::size_t position = 0;
  for (; count > 0 && position < text.size(); --count) (void)next_character(text, position);
  return text.substr(0, position);
}

bool is_space(char32_t character) {
  if (character < 0x80) return character == ' ' || (character >= '\t' && character <= '\r');
  return u_isUWhiteSpace(static_cast<UChar32>(character)) != 0 || character == 0x200B || character == 0xFEFF;
}

std::string_view trim(std::string_view text) {
  while (!text.empty()) {
    std::size_t after = 0;
    if (!is_space(next_character(text, after))) break;
    text.remove_prefix(after);
  }
  while (!text.empty()) {
    const std::size_t last = without_last_character(text).size();
    std::size_t after = last;
    if (!is_space(next_character(text, after)) || after != text.size()) break;
    text.remove_suffix(text.size() - last);
  }
  return text;
}

std::string one_line(std::string_view text) {
  std::string line;
  bool gap = false;
  for (std::size_t position = 0; position < text.size();) {
    const char32_t character = next_character(text, position);
    if (is_space(character) || u_charType(static_cast<UChar32>(character)) == U_CONTROL_CHAR) {
      gap = !line.empty();
      continue;
    }
    if (gap) line += ' ';
    gap = false;
    append_character(line, character);
  }
  return line;
}

std::string ascii_lower(std::string_view text) {
  std::string lowered(text);
  std::ranges::transform(lowered, lowered.begin(), lower);
  return lowered;
}

bool equals_ignoring_case(std::string_view a, std::string_view b) { return std::ranges::equal(a, b, {}, lower, lower); }

int estimate_tokens(std::string_view text) {
  // In twelfths of a token. Many tokenizers spend a whole one on each digit and most marks.
  std::size_t cost = 0;
  for (std::size_t position = 0; position < text.size();) {
    const bool is_one_byte = static_cast<unsigned char>(text[position]) < 0x80;
    const char32_t c = is_one_byte ? text[position++] : next_character(text, position);
    if (c >= 0x80) {
      cost += c > 0xFFFF ? 36 : (c >= 0x800 ? 18 : 9);
    } else {
      cost += c == ' ' || (c >= 'a' && c <= 'z') ? 3 : (c >= 'A' && c <= 'Z' ? 6 : 12);
    }
  }
  return static_cast<int>((cost + 11) / 12);
}

}  // namespace world_npc
