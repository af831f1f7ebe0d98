#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <jwt/base64.hpp>

namespace world_npc::auth {

// Nullopt for text that is empty, padded or malformed. The library's decoder asserts on a byte over 127.
[[nodiscard]] inline std::optional<std::string> from_base64url(std::string_view text) {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  if (text.empty() || text.size() % 4 == 1 || text.find_first_not_of(kAlphabet) != std::string_view::npos) return {};
  return jwt::base64_uri_decode(text.data(), text.size());
}

}  // namespace world_npc::auth
