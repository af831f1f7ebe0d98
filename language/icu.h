#pragma once

#include <unicode/unistr.h>

#include <string>
#include <string_view>

// Private to this folder, which alone pays for ICU's headers.
namespace world_npc::language {

[[nodiscard]] inline icu::UnicodeString to_icu(std::string_view text) { return icu::UnicodeString::fromUTF8(text); }

[[nodiscard]] inline std::string from_icu(const icu::UnicodeString& text) {
  std::string converted;
  return text.toUTF8String(converted);
}

}  // namespace world_npc::language
