#include "dream/crowds/roamer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "dream/collider.h"

namespace world_npc::dream {
namespace {

constexpr std::array kSwerves{0.0, 0.5, -0.5, 1.0, -1.0, 1.6, -1.6, std::numbers::pi};
constexpr double kLeastRoom = 4;
constexpr double kShortestWalkS = 8;
constexpr double kLongestWalkS = 16;
constexpr double kLongestStretchS = 4;
constexpr double kWidestTurn = 1.1;
constexpr int kHalvings = 24;

// Where a line from `from` enters and leaves a circle. The two are equal if it misses.
std::pair<double, double> chord(Point from, Point ahead, Point center, double radius) {
  const double middle = dot(center - from, ahead);
  const double aside = cross(ahead, center - from);
  const double half = std::sqrt(std::max(0.0, radius * radius - aside * aside));
  return {middle - half, middle + half};
}

// How far it can go, up to `most`.
double room(const Roaming& roamer, Point home, Point from, double heading, double most) {
  const Point ahead = direction_at(heading);
  most = std::min(most, chord(from, ahead, home, roamer.radius).second);
  for (const auto axis : {&Point::x, &Point::y}) {
    if (std::abs(ahead.*axis) > Patch::kRounding)
      most = std::min(most, ((ahead.*axis > 0 ? roamer.high : roamer.low).*axis - from.*axis) / ahead.*axis);
  }
  for (const auto& [patch, berth] : roamer.obstacles) {
    if (most <= 0 || !patch.may_be_near(from, from + ahead * most, berth)) continue;
    // Rounding may have left it a hair too near, which must not stop it from leaving.
    const double margin = std::min(berth, patch.gap(from, from) - 1e-9);
    if (patch.gap(from, from + ahead * most) >= margin) continue;
    double clear = 0;
    for (int i = 0; i < kHalvings; ++i) {
      const double half = (clear + most) / 2;
      (patch.gap(from, from + ahead * half) >= margin ? clear : most) = half;
    }
    most = clear;
  }
  return most;
}

std::optional<double> steer(const Roaming& roamer, Point home, Point from, double wanted, bool is_calm) {
  for (const double swerve : std::span(kSwerves).first(kSwerves.size() - (is_calm ? 0 : 1))) {
    if (room(roamer, home, from, wanted + swerve, kLeastRoom) >= kLeastRoom)
      return std::remainder(wanted + swerve, 2 * std::numbers::pi);
  }
  return std::nullopt;
}

}  // namespace

Stroll roam(const Roaming& roamer, Point home, Point from, double heading, Random& random) {
  Stroll stroll{{from}, heading};
  double left = roamer.speed * (kShortestWalkS + (kLongestWalkS - kShortestWalkS) * random.unit());
  while (left > Patch::kRounding) {
    const Point at = stroll.path.back();
    const auto steered = steer(roamer, home, at, stroll.heading + kWidestTurn * (2 * random.unit() - 1), true);
    if (!steered) break;
    stroll.heading = *steered;
    const double length = room(roamer, home, at, *steered, std::min(left, roamer.speed * kLongestStretchS));
    stroll.path.push_back(at + direction_at(*steered) * length);
    left -= length;
  }
  if (stroll.path.size() < 2) stroll.path.clear();
  return stroll;
}

Stroll flee(const Roaming& roamer, Point home, Point from, double heading, Point threat) {
  const Point away = direction_of(from - threat, direction_at(heading));
  const auto steered = steer(roamer, home, from, std::atan2(away.y, away.x), false);
  if (!steered) return {{}, heading, true};
  const double wanted = roamer.alert - distance(from, threat) + roamer.flee_speed * roamer.recover_s;
  const double length = room(roamer, home, from, *steered, wanted);
  return {{from, from + direction_at(*steered) * length}, *steered, length < wanted - Patch::kRounding};
}

std::optional<double> next_within(std::span<const Point> path, double start, Point point, double reach) {
  double behind = 0;
  for (std::size_t i = 1; i < path.size(); ++i) {
    const double length = distance(path[i - 1], path[i]);
    const auto [enters, leaves] = chord(path[i - 1], direction_of(path[i] - path[i - 1]), point, reach);
    const double first = std::max({enters, start - behind, 0.0});
    if (first < std::min(leaves, length)) return behind + first;
    behind += length;
  }
  return std::nullopt;
}

}  // namespace world_npc::dream
