#pragma once

#include "society/society.h"

namespace world_npc::society {

struct Telling {
  NpcId teller{};
  std::uint64_t story = 0;
  double chance = 0;  // That it is told. With 0, there is nothing to tell.
};

// The thing that either of two is most eager to tell the other.
[[nodiscard]] Telling likeliest_telling(const Society& society, NpcId one, NpcId other, CalendarTime now);

}  // namespace world_npc::society
