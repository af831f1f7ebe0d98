#pragma once

#include <array>
#include <vector>

#include "dream/compiler/node.h"
#include "dream/object.h"

namespace world_npc::dream {

inline constexpr std::size_t kMaxPieces = 8;

// An object's shapes at rest, with its groups, joints and components flattened.
struct Assembly {
  std::vector<std::array<Vec3, 8>> parts;
  Box bounds;
  std::vector<Piece> pieces;  // All that would come off, inside zones or not.
  // The first statement of each sort, to point errors at.
  const Node* fragment = nullptr;
  const Node* swaying_part = nullptr;
  const Node* moving_part = nullptr;  // In any other way.
  const Node* moving_joint = nullptr;
};

[[nodiscard]] Assembly assemble(const Node& object);

}  // namespace world_npc::dream
