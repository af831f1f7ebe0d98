#include "service/auth/base64url.h"

#include <jwt/algorithm.hpp>

namespace world_npc::auth {

std::string to_base64url(std::string_view bytes) {
  std::string text = jwt::base64_encode(bytes.data(), bytes.size());
  text.resize(jwt::base64_uri_encode(text.data(), text.size()));
  return text;
}

// The library's decoder trusts its input.
std::optional<std::string> from_base64url(std::string_view text) {
  constexpr std::string_view kAlphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
  if (text.empty() || text.size() % 4 == 1 || text.find_first_not_of(kAlphabet) != std::string_view::npos) return {};
  return jwt::base64_uri_decode(text.data(), text.size());
}

}  // namespace world_npc::auth
