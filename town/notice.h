#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/time.h"

namespace world_npc {

// News from the game that NPCs plan and talk around. It goes by text ids, so that it outlives edits to the town.
struct Notice {
  std::string id;
  std::string text;
  std::vector<std::string> tags;  // In lower case.
  std::optional<CalendarTime> until;
  std::string map_id;  // If not empty, only NPCs who may enter this map hear of it.
  std::vector<std::string> closes;
  CalendarTime since;
};

}  // namespace world_npc
