#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <vector>

#include "dream/crowds/terrain.h"

namespace world_npc::dream {

struct LaneGraph {
  std::vector<Point> nodes;
  std::vector<std::set<std::uint32_t>> neighbours;  // For each node.

  // Throws OverLimit.
  std::uint32_t add_node(Point at);
};

// With a node wherever lanes meet, and without the stubs that they leave where they run past each other.
[[nodiscard]] LaneGraph join(std::span<const Segment> lanes);

}  // namespace world_npc::dream
