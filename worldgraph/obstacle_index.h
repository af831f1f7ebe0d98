#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "worldgraph/graph.h"

namespace world_npc {

// The most that a world file may hold, and so the most that an importer may write.
inline constexpr std::size_t kMaxObstaclesPerMap = 200'000;
inline constexpr std::size_t kMaxPolygonCorners = 4096;

// Finds what a footprint would touch on one map, without trying every obstacle. `obstacles` must outlive it.
class ObstacleIndex {
 public:
  explicit ObstacleIndex(std::span<const Polygon> obstacles);

  // The position of an obstacle that comes nearer than `radius` to the segment. `from` may equal `to`.
  [[nodiscard]] std::optional<std::size_t> touching(Point from, Point to, double radius) const;

 private:
  // A binary tree of boxes. A branch's first child follows it.
  struct Branch {
    Box box;
    std::uint32_t after = 0;  // The branch to go to when this one is missed.
    std::optional<std::uint32_t> obstacle;
  };

  void build(std::span<Branch> leaves);

  std::span<const Polygon> obstacles_;
  std::vector<Branch> tree_;
};

}  // namespace world_npc
