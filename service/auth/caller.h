#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/given_id.h"
#include "base/time.h"

namespace world_npc::auth {

enum class Role : std::uint8_t { resident, monitor, backend };

// Whom a sound token speaks for.
struct Caller {
  std::string subject;
  Role role = Role::resident;
  std::int64_t expires_utc_ms = kNever;
  std::optional<std::vector<std::string>> worlds;  // Those that its `npc_world` names, where many are hosted.

  [[nodiscard]] bool names(std::string_view world_id) const {
    return worlds && std::ranges::count(*worlds, world_id) > 0;
  }
};

}  // namespace world_npc::auth
