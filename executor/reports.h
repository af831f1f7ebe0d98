#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "base/geometry.h"
#include "town/ledger.h"
#include "town/plan.h"

// What the world tells of itself when asked.
namespace world_npc::executor {

struct Resident {
  MapId map{};
  Point at;
  std::string name;
};

// All that the world keeps for one resident.
struct Holdings {
  using Flags = std::map<std::string, std::int64_t, std::less<>>;

  Account account;
  Flags flags;
  std::vector<std::string> familiar_npc_ids;
};

struct ErrandSent {
  std::uint64_t id = 0;
  WorldTime arrives_at = 0;
};

struct PastEncounter {
  std::array<NpcId, 2> npcs{};
  LocationId location{};
  WorldTime at = 0;
  Source source = Source::fallback;
};

struct Census {
  std::size_t residents = 0;
  std::size_t model_plans = 0;
  std::size_t fallback_plans = 0;
  std::size_t plans_queued = 0;
  std::size_t plans_asked = 0;
  std::size_t plans_put_by = 0;  // Until the model is back.
  std::size_t encounters_pending = 0;
  bool sweeping = false;  // Midnight or a notice is still being worked off, and no plan job is handed out.
  std::size_t placements = 0;
};

}  // namespace world_npc::executor
