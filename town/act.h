#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace world_npc {

enum class ActKind : std::uint8_t { follow, lead, stop, meet, authored };
inline constexpr std::array<std::string_view, 4> kBuiltInActs{"follow", "lead", "stop", "meet"};

[[nodiscard]] constexpr ActKind act_kind_named(std::string_view name) {
  std::size_t kind = 0;
  while (kind < kBuiltInActs.size() && kBuiltInActs[kind] != name) ++kind;
  return static_cast<ActKind>(kind);
}

// What an authored act is given: by name, the choices of each.
using ActChoices = std::map<std::string, std::vector<std::string>>;

// An act as a model or a dialog asks for it. The executor may yet refuse it.
struct ActCall {
  std::string name;
  std::string location_id;  // For `lead` and `meet`.
  int minute = 0;           // For `meet`.
  std::map<std::string, std::string> args;
};

}  // namespace world_npc
