#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "director/rules.h"
#include "director/terrain.h"

namespace world_npc::director {

struct Party {
  std::span<const Vec3> positions;
  std::optional<double> flow;         // The leader's, if there is a route.
  std::span<const std::size_t> seen;  // Each a SpawnPoint::index, in any order.
};

// Each is null if no such point is legal. Nothing moves during a pass, so one search serves all its attempts.
struct BestPoints {
  const SpawnPoint* anywhere = nullptr;
  const SpawnPoint* not_behind = nullptr;
};

[[nodiscard]] BestPoints find_best_points(std::span<const SpawnPoint> points, const Party& party, const Rules& rules);

}  // namespace world_npc::director
