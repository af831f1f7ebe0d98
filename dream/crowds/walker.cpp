#include "dream/crowds/walker.h"

#include <cmath>

#include "dream/collider.h"

namespace world_npc::dream {
namespace {

constexpr double kShortestLeg = 100;
constexpr double kLongestLeg = 400;
constexpr std::size_t kMostPoints = 32;

// A straight run over several nodes is one line.
void extend(std::vector<Point>& path, Point to) {
  if (distance(path.back(), to) < Patch::kRounding) return;
  if (path.size() >= 2 && distance_to_segment(path.back(), path[path.size() - 2], to) < Patch::kRounding)
    path.pop_back();
  path.push_back(to);
}

Course turn(const Footpaths& footpaths, Course arrived, double radius, Random& random) {
  std::vector<std::uint32_t> onward;
  for (const std::uint32_t edge : footpaths.edges_at[arrived.towards]) {
    if (edge != arrived.edge && footpaths.edges[edge].room >= radius) onward.push_back(edge);
  }
  const std::uint32_t edge = onward.empty() ? arrived.edge : random.pick(onward);
  const auto [first, second] = footpaths.edges[edge].ends;
  return {edge, first == arrived.towards ? second : first};
}

}  // namespace

std::vector<Point> next_leg(const Footpaths& footpaths, const Member& walker, Point from, std::optional<Course>& course,
                            Random& random) {
  const Foothold& foothold = *std::get<Walking>(walker.motion).foothold;
  std::vector<Point> path{from};
  for (double left = kShortestLeg + (kLongestLeg - kShortestLeg) * random.unit(); path.size() < kMostPoints;) {
    const Point goal = course ? footpaths.nodes[course->towards] : foothold.at;
    const double length = distance(path.back(), goal);
    if (length > left) {
      extend(path, path.back() + direction_of(goal - path.back()) * left);
      break;
    }
    extend(path, goal);
    left -= length;
    course = course ? turn(footpaths, *course, walker.radius, random)
                    : Course{foothold.edge, random.pick(footpaths.edges[foothold.edge].ends)};
  }
  return path;
}

}  // namespace world_npc::dream
