#pragma once

#include "society/beliefs.h"
#include "town/record.h"
#include "town/town.h"

// A happening as docs/state-format.md has it.
namespace world_npc::executor {

[[nodiscard]] Record record_of(const society::Story& story, const Town& town);
// Without its text's label, its host or its venue.
[[nodiscard]] society::Story story_in(const Record& record, const Town& town);

}  // namespace world_npc::executor
