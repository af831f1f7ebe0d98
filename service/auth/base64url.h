#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace world_npc::auth {

// Both go without padding.
[[nodiscard]] std::string to_base64url(std::string_view bytes);
// Nullopt for text that is empty or malformed.
[[nodiscard]] std::optional<std::string> from_base64url(std::string_view text);

}  // namespace world_npc::auth
