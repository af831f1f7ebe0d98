#include "worldgraph/obstacle_index.h"

#include <algorithm>

namespace world_npc {

ObstacleIndex::ObstacleIndex(std::span<const Polygon> obstacles) : obstacles_(obstacles) {
  std::vector<Branch> leaves;
  for (std::uint32_t i = 0; i < obstacles.size(); ++i) {
    if (obstacles[i].empty()) continue;
    Box box{obstacles[i][0], obstacles[i][0]};
    for (const Point corner : obstacles[i]) box.include(corner);
    leaves.push_back({box, 0, i});
  }
  if (!leaves.empty()) build(leaves);
}

void ObstacleIndex::build(std::span<Branch> leaves) {
  const std::size_t here = tree_.size();
  tree_.push_back(leaves[0]);
  if (leaves.size() > 1) {
    Box box = leaves[0].box;
    for (const Branch& leaf : leaves) {
      box.include(leaf.box.low);
      box.include(leaf.box.high);
    }
    tree_[here] = {box};
    const bool wide = box.high.x - box.low.x > box.high.y - box.low.y;
    const std::size_t half = leaves.size() / 2;
    std::ranges::nth_element(leaves, leaves.begin() + static_cast<std::ptrdiff_t>(half), {},
                             [&](const Branch& leaf) { return wide ? leaf.box.low.x : leaf.box.low.y; });
    build(leaves.first(half));
    build(leaves.subspan(half));
  }
  tree_[here].after = static_cast<std::uint32_t>(tree_.size());
}

std::optional<std::size_t> ObstacleIndex::touching(Point from, Point to, double radius) const {
  Box swept{from, from};
  swept.include(to);
  swept = {swept.low - Point{radius, radius}, swept.high + Point{radius, radius}};
  // A footprint that only grazes is let through; a point must still stay outside.
  const double clearance = std::max(radius - 1e-6, 1e-9);
  for (std::size_t at = 0; at < tree_.size();) {
    const Branch& branch = tree_[at];
    if (!branch.box.touches(swept)) {
      at = branch.after;
      continue;
    }
    if (branch.obstacle && segment_to_polygon_distance(from, to, obstacles_[*branch.obstacle]) < clearance) {
      return branch.obstacle;
    }
    ++at;
  }
  return std::nullopt;
}

}  // namespace world_npc
