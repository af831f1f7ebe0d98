#pragma once

#include <optional>
#include <span>
#include <vector>

#include "base/random.h"
#include "dream/crowd.h"

// A roamer's moves. `home` is where it started.
namespace world_npc::dream {

struct Stroll {
  std::vector<Point> path;  // Empty if it has no room to move.
  double heading = 0;       // At its end.
  bool is_cut_short = false;
};

[[nodiscard]] Stroll roam(const Roaming& roamer, Point home, Point from, double heading, Random& random);
// `threat` is nearer than the roamer's `alert`.
[[nodiscard]] Stroll flee(const Roaming& roamer, Point home, Point from, double heading, Point threat);

// How far along the path it is next within `reach` of the point, once `start` of it is behind.
[[nodiscard]] std::optional<double> next_within(std::span<const Point> path, double start, Point point, double reach);

}  // namespace world_npc::dream
