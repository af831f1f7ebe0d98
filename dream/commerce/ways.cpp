#include "dream/commerce/ways.h"

#include <numbers>

#include "dream/collider.h"
#include "dream/sight.h"

namespace world_npc::dream {
namespace {

constexpr int kSpotsOnARing = 16;
constexpr double kSquarePx = 32;

// The first is on the side that `from` is.
std::vector<Point> ring(Point center, double radius, Point from) {
  const Point first = direction_of(from - center) * radius;
  std::vector<Point> spots(kSpotsOnARing);
  for (int i = 0; Point & spot : spots) {
    const Point turn = direction_at(2 * std::numbers::pi * i++ / kSpotsOnARing);
    spot = center + first * turn.x + across(first) * turn.y;
  }
  return spots;
}

}  // namespace

const Ground& Ways::ground(const Grounds& names) { return grounds_.try_emplace(names, scene_, names).first->second; }

Body Ways::body_of(const Walker& walker) const {
  const Placement& placement = scene_.placements[walker.placement];
  const Body& body = scene_.objects[placement.object].body;
  return {.radius = body.radius * placement.scale, .height = body.height * placement.scale};
}

template <class Find>
std::optional<Path> Ways::kept(const Walker& walker, Point center, double radius, const Find& find) {
  const Ground& land = ground(walker.grounds);
  const Key key{&land, walker.placement, walker.at.x, walker.at.y, center.x, center.y, radius};
  if (const auto found = kept_.find(key); found != kept_.end()) return found->second;
  // Someone on a route seldom starts twice from one point, and a search that fails is the dearest kind.
  const Key square{&land,
                   walker.placement,
                   std::floor(walker.at.x / kSquarePx),
                   std::floor(walker.at.y / kSquarePx),
                   center.x,
                   center.y,
                   radius};
  if (dead_ends_.contains(square)) return std::nullopt;
  if (kept_.size() == kMaxKept) kept_.clear();
  if (dead_ends_.size() == kMaxDeadEnds) dead_ends_.clear();
  const std::optional<Path>& path = kept_[key] = find(land, body_of(walker));
  if (!path && scene_.placements[walker.placement].route) dead_ends_.insert(square);
  return path;
}

std::optional<Path> Ways::to_point(const Walker& walker, Point goal) {
  if (distance(walker.at, goal) < 1e-6) return Path{walker.at};
  return kept(walker, goal, 0,
              [&](const Ground& land, const Body& body) { return land.route(walker.at, {&goal, 1}, body); });
}

std::optional<Path> Ways::to_counter(const Walker& walker, Point counter, double radius) {
  if (distance(walker.at, counter) <= radius && has_clear_sight(scene_, walker.at, counter)) return Path{walker.at};
  return kept(walker, counter, radius, [&](const Ground& land, const Body& body) -> std::optional<Path> {
    for (const double share : {0.4, 0.7, 0.99}) {
      std::vector<Point> spots = ring(counter, radius * share, walker.at);
      std::erase_if(spots, [&](Point spot) {
        return !land.contains(spot) || !land.is_free(spot, body) || !has_clear_sight(scene_, spot, counter);
      });
      if (auto path = land.route(walker.at, spots, body)) return path;
    }
    return std::nullopt;
  });
}

std::optional<Path> Ways::to_mend(const Walker& walker, const Collider& target) {
  // A radius below 0 keeps the key apart from a counter's.
  return kept(walker, target.center, -target.radius, [&](const Ground& land, const Body& body) {
    const double gap = std::min(body.radius + 2, kWorkingReach - 1);
    std::vector<Point> spots = ring(target.center, target.radius + gap, walker.at);
    const Body slim{.radius = std::min(body.radius, gap) / 2, .height = body.height};
    std::erase_if(spots, [&](Point spot) { return !land.contains(spot) || !land.is_free(spot, slim); });
    return land.route(walker.at, spots, body);
  });
}

std::optional<Path> Ways::to_seat(const Walker& walker, SeatRef seat) {
  return to_point(walker, approach_of(scene_, seat));
}

Point approach_of(const Scene& scene, SeatRef seat) {
  const Placement& placement = scene.placements[seat.placement];
  const Point approach = scene.objects[placement.object].seats[seat.seat].approach;
  return to_world(placement, {approach.x, 0, approach.y});
}

Point position_of(const Scene& scene, SeatRef seat) {
  const Placement& placement = scene.placements[seat.placement];
  return to_world(placement, scene.objects[placement.object].seats[seat.seat].at);
}

}  // namespace world_npc::dream
