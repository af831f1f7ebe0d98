#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "base/json.h"
#include "base/text.h"

// The ids that a game gives: of residents, requests, notices and matches.
namespace world_npc {

inline constexpr std::size_t kMaxUserIdCharacters = 200;

[[nodiscard]] inline bool is_user_id(std::string_view id) {
  const auto is_control = [](char c) { return static_cast<unsigned char>(c) < ' '; };
  return !id.empty() && is_valid_utf8(id) && count_characters(id) <= kMaxUserIdCharacters &&
         std::ranges::none_of(id, is_control);
}

// An id may be text or a number. Empty for any other value.
[[nodiscard]] inline std::string id_in(const Json& value) { return value.is_number() ? value.dump() : value.string(); }

}  // namespace world_npc
