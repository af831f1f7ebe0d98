#pragma once

#include <cstddef>
#include <span>

#include "dream/scene.h"
#include "dream/tick.h"

namespace world_npc::dream {

// A prop that bounces, as of `tick`.
struct Ball {
  static constexpr double kMaxSpeed = 560;

  std::size_t placement = 0;
  Point at;
  double height = 0;  // Of its base.
  Point velocity;
  double up = 0;
  Tick tick = 0;

  [[nodiscard]] bool is_moving() const { return velocity != Point{} || up != 0 || height > 0; }

  friend bool operator==(const Ball&, const Ball&) = default;
};

[[nodiscard]] double radius_of(const Scene& scene, const Ball& ball);
[[nodiscard]] double top_of(const Scene& scene, const Ball& ball);

// A vehicle at `vehicle` overlaps the ball. False, and no change, if it is not closing fast enough.
bool kick(const Scene& scene, Ball& ball, Point vehicle, double vehicle_radius, Point velocity);

// Runs the ticks up to `until` for as long as the ball moves, among these solids.
void roll(const Scene& scene, Ball& ball, Tick until, std::span<const Collider* const> solids);

}  // namespace world_npc::dream
