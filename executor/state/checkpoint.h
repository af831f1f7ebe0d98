#pragma once

#include "executor/state/systems.h"

// What the systems hold that no other record does: each NPC's action and route, and who has talked to whom. A save or a
// sleep keeps it. It goes by text ids, and a part that no longer fits the town is left out.
namespace world_npc::executor {

[[nodiscard]] Record write_checkpoint(const Systems& systems);

[[nodiscard]] bool is_of_this_moment(const Json& checkpoint, WorldTime now, const Calendar& calendar);

// Gives the NPCs that it has put in the town.
std::vector<NpcId> resume_from(const Json& checkpoint, Systems& systems);

}  // namespace world_npc::executor
