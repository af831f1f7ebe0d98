#include "director/terrain.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace world_npc::director {
namespace {

constexpr double kShortestSegment = 0.01;

}  // namespace

Route::Route(std::span<const Vec3> corners) : exists_(corners.size() >= 2) {
  double flow = 0;
  for (std::size_t end = 1; end < corners.size(); ++end) {
    const Vec3 step = corners[end] - corners[end - 1];
    const double length = std::sqrt(dot(step, step));
    if (length < kShortestSegment) continue;
    segments_.push_back({corners[end - 1], {step.x / length, step.y / length, step.z / length}, length, flow});
    flow += length;
  }
}

double Route::flow(Vec3 point) const {
  double nearest = std::numeric_limits<double>::infinity();
  double flow = 0;
  for (const Segment& segment : segments_) {
    const Vec3 offset = point - segment.start;
    const double along = std::clamp(dot(offset, segment.direction), 0.0, segment.length);
    const double away = squared_distance(offset, segment.direction * along);
    if (away >= nearest) continue;
    nearest = away;
    flow = segment.flow_at_start + along;
  }
  return flow;
}

std::vector<SpawnPoint> survey_points(std::span<const Vec3> positions, const Route& route, bool thin) {
  std::vector<SpawnPoint> points;
  for (std::size_t index = 0; index < positions.size(); ++index) {
    const Vec3 position = positions[index];
    const auto crowds = [&](const SpawnPoint& kept) {
      return squared_distance(kept.position, position) < kThinningDistance * kThinningDistance;
    };
    if (!thin || std::ranges::none_of(points, crowds)) points.push_back({position, route.flow(position), index});
  }
  return points;
}

}  // namespace world_npc::director
