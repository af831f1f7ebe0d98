#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/random.h"
#include "dream/crowd.h"

namespace world_npc::dream {

// Where a walker is going. It has none until it has reached its foothold.
struct Course {
  std::uint32_t edge = 0;
  std::uint32_t towards = 0;  // One of the edge's ends.
};

// The path of a walker's next leg, which has 2 to 32 points. The member walks and has a foothold. `from` is its start,
// or where its last leg ended.
[[nodiscard]] std::vector<Point> next_leg(const Footpaths& footpaths, const Member& walker, Point from,
                                          std::optional<Course>& course, Random& random);

}  // namespace world_npc::dream
