#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "dream/scene.h"
#include "dream/tick.h"

// Debris follows from the blow that made it, so nothing is kept or stepped until someone asks for a pose.
namespace world_npc::dream {

inline constexpr double kGravity = 300;

// The hit that broke an object or a zone.
struct Blow {
  std::size_t collider = 0;  // In Scene::colliders.
  Millis at = 0;
  Point velocity;   // The vehicle's, before the hit.
  Point direction;  // From the vehicle to the collider, of unit length.
};

// One piece at one moment. Its frame is in the world, with y up and z for the world's y.
struct Shard {
  Frame frame;  // At its center. The scale falls from 1 to 0 as it fades.
  Vec3 size;
  Point velocity;
  double up = 0;
  Vec3 spin;  // In radians a second, about its own axes.
  bool is_settled = false;
};

// How a toppled object falls: about a line through `hinge`, towards the blow's direction.
struct Fall {
  Point hinge;
  double angle = 0;  // Where it comes to lie: a quarter turn, or less if it meets the ground sooner.
  double duration_s = 0;
};

// What a hard enough hit does to the collider: a Break or a Topple. None if it stands any hit.
[[nodiscard]] std::optional<Impact> frailty_of(const Scene& scene, const Collider& collider);

// These take a blow on a collider that has a frailty.
[[nodiscard]] double lifetime_s(const Scene& scene, const Blow& blow);
[[nodiscard]] bool has_faded(const Scene& scene, const Blow& blow, Millis now);
[[nodiscard]] std::size_t count_pieces(const Scene& scene, const Blow& blow);
[[nodiscard]] Fall fall_of(const Scene& scene, const Blow& topple);
// In source order. At the blow's own moment, these are the launch values. Empty once they have faded.
[[nodiscard]] std::vector<Shard> debris_at(const Scene& scene, const Blow& blow, Millis now);

}  // namespace world_npc::dream
