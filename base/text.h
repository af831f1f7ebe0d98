#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// All text is UTF-8, and a "character" is a code point.
namespace world_npc {

// Reads the character at `position` and moves past it. A byte that starts none gives U+FFFD.
[[nodiscard]] char32_t next_character(std::string_view text, std::size_t& position);
// Both are 0 for empty text.
[[nodiscard]] char32_t first_character(std::string_view text);
[[nodiscard]] char32_t last_character(std::string_view text);
[[nodiscard]] std::string_view without_last_character(std::string_view text);
void append_character(std::string& text, char32_t character);

[[nodiscard]] bool is_ascii(std::string_view text);
[[nodiscard]] bool is_valid_utf8(std::string_view text);
// Puts U+FFFD in place of each byte that is not part of a character.
[[nodiscard]] std::string repair_utf8(std::string_view text);

// For a stream that is read line by line. Json::parse and decode_text skip the mark themselves.
[[nodiscard]] inline std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\uFEFF") ? 3 : 0);
}

[[nodiscard]] std::size_t count_characters(std::string_view text);
[[nodiscard]] std::string_view first_characters(std::string_view text, std::size_t count);

[[nodiscard]] bool is_space(char32_t character);

// Drops white space of any script from both ends.
[[nodiscard]] std::string_view trim(std::string_view text);
// Trimmed, with one space for each run of white space and control characters. Safe as part of a log line.
[[nodiscard]] std::string one_line(std::string_view text);

[[nodiscard]] std::string ascii_lower(std::string_view text);
[[nodiscard]] bool equals_ignoring_case(std::string_view a, std::string_view b);  // ASCII letters only.

// A count that errs high for common tokenizers, Chinese included.
[[nodiscard]] int estimate_tokens(std::string_view text);

}  // namespace world_npc
