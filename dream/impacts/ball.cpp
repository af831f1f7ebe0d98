#include "dream/impacts/ball.h"

#include <algorithm>
#include <cmath>

#include "dream/collider.h"
#include "dream/impacts/debris.h"

namespace world_npc::dream {
namespace {

// Friction alone would never quite stop it. From this speed it has a fifth of a pixel left to roll at most.
constexpr double kRestSpeed = 0.1;

const Object& object_of(const Scene& scene, const Ball& ball) {
  return scene.objects[scene.placements[ball.placement].object];
}

void rebound(Ball& ball, double depth, Point outward, double restitution) {
  if (depth <= 0) return;
  ball.at = ball.at + outward * depth;
  const double closing = -dot(ball.velocity, outward);
  if (closing > 0) ball.velocity = ball.velocity + outward * (closing * (1 + restitution));
}

void fall(Ball& ball, double restitution) {
  if (ball.height == 0 && ball.up == 0) return;
  ball.height += ball.up * kTickSeconds - kGravity / 2 * kTickSeconds * kTickSeconds;
  ball.up -= kGravity * kTickSeconds;
  if (ball.height > 0) return;
  // The last tick ends below the floor, and the speed gained there would keep a lively ball hopping for ever.
  const double at_floor = std::sqrt(std::max(0.0, ball.up * ball.up + 2 * kGravity * ball.height));
  ball.height = 0;
  ball.up = std::abs(ball.up) > 18 ? std::min(std::abs(ball.up) * restitution, 0.97 * at_floor) : 0;
}

}  // namespace

double radius_of(const Scene& scene, const Ball& ball) {
  return object_of(scene, ball).body.radius * scene.placements[ball.placement].scale;
}

double top_of(const Scene& scene, const Ball& ball) {
  return ball.height + object_of(scene, ball).body.height * scene.placements[ball.placement].scale;
}

bool kick(const Scene& scene, Ball& ball, Point vehicle, double vehicle_radius, Point velocity) {
  const Point away = direction_of(ball.at - vehicle, direction_of(velocity));
  const double closing = dot(velocity - ball.velocity, away);
  if (closing <= 8) return false;
  const auto& bounce = std::get<Bounce>(*object_of(scene, ball).impact);
  ball.velocity = ball.velocity + away * (closing * (1 + bounce.restitution));
  ball.up = std::max(ball.up, std::min(220.0, closing * bounce.lift));
  ball.at = vehicle + away * (vehicle_radius + radius_of(scene, ball) + 0.1);
  return true;
}

void roll(const Scene& scene, Ball& ball, Tick until, std::span<const Collider* const> solids) {
  const Object& object = object_of(scene, ball);
  const double restitution = std::get<Bounce>(*object.impact).restitution;
  const double drag = std::exp(-object.body.friction * kTickSeconds);
  const double radius = radius_of(scene, ball);
  for (; ball.tick < until && ball.is_moving(); ++ball.tick) {
    const double speed = distance({}, ball.velocity) * drag;
    ball.velocity = speed < kRestSpeed ? Point{} : ball.velocity * (drag * std::min(1.0, Ball::kMaxSpeed / speed));
    ball.at = ball.at + ball.velocity * kTickSeconds;
    fall(ball, restitution);
    for (const Collider* solid : solids) {
      if (ball.height >= solid->top || top_of(scene, ball) <= solid->bottom) continue;
      const Gap gap = gap_to(*solid, ball.at);
      rebound(ball, radius - gap.distance, gap.outward, restitution);
    }
    if (!scene.world) continue;
    rebound(ball, radius - ball.at.x, {1, 0}, restitution);
    rebound(ball, radius - ball.at.y, {0, 1}, restitution);
    rebound(ball, ball.at.x + radius - scene.world->size.x, {-1, 0}, restitution);
    rebound(ball, ball.at.y + radius - scene.world->size.y, {0, -1}, restitution);
  }
}

}  // namespace world_npc::dream
