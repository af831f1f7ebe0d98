#pragma once

#include <optional>

#include "base/random.h"
#include "society/society.h"

namespace world_npc::society {

struct Telling {
  NpcId teller{};
  std::uint64_t story = 0;
};

// What one of two who meet passes on, if anything: the thing that either is most eager to tell, by a draw.
[[nodiscard]] std::optional<Telling> choose_telling(const Society& society, NpcId one, NpcId other, CalendarTime now,
                                                    Random& random);

}  // namespace world_npc::society
