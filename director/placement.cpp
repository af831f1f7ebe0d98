#include "director/placement.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace world_npc::director {
namespace {

constexpr double kFar = std::numeric_limits<double>::infinity();

struct Leader {
  // The first to reach a score keeps it.
  void consider(const SpawnPoint& candidate, double its_miss) {
    if (its_miss >= miss) return;
    point = &candidate;
    miss = its_miss;
  }

  const SpawnPoint* point = nullptr;
  double miss = kFar;
};

std::vector<bool> mark_seen(std::span<const SpawnPoint> points, std::span<const std::size_t> seen) {
  if (points.empty() || seen.empty()) return {};
  std::vector<bool> marks(points.back().index + 1);
  for (const std::size_t index : seen) {
    if (index < marks.size()) marks[index] = true;
  }
  return marks;
}

}  // namespace

BestPoints find_best_points(std::span<const SpawnPoint> points, const Party& party, const Rules& rules) {
  const std::vector<bool> seen = rules.spawn_out_of_sight ? mark_seen(points, party.seen) : std::vector<bool>();
  const double nearest_allowed = rules.spawn_min_distance * rules.spawn_min_distance;
  const double farthest_allowed = rules.spawn_max_distance * rules.spawn_max_distance;
  const double middle = (rules.spawn_min_distance + rules.spawn_max_distance) / 2;
  Leader anywhere;
  Leader not_behind;
  for (const SpawnPoint& point : points) {
    double squared = kFar;
    for (const Vec3 player : party.positions) squared = std::min(squared, squared_distance(player, point.position));
    if (squared < nearest_allowed || squared > farthest_allowed || (!seen.empty() && seen[point.index])) continue;
    const double miss =
        std::abs(party.flow ? point.flow - *party.flow - rules.spawn_ahead : std::sqrt(squared) - middle);
    anywhere.consider(point, miss);
    if (!party.flow || point.flow >= *party.flow) not_behind.consider(point, miss);
  }
  return {anywhere.point, not_behind.point};
}

}  // namespace world_npc::director
