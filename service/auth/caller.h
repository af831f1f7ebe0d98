#pragma once

#include <cstdint>
#include <string>

#include "base/given_id.h"
#include "base/time.h"

namespace world_npc::auth {

enum class Role : std::uint8_t { resident, monitor, backend };

// Whom a sound token speaks for.
struct Caller {
  std::string subject;
  Role role = Role::resident;
  std::int64_t expires_utc_ms = kNever;
};

}  // namespace world_npc::auth
