#include "dream/impacts/debris.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "dream/collider.h"

namespace world_npc::dream {
namespace {

constexpr double kGoldenAngle = 2.399963;
constexpr double kFadeSeconds = 0.8;
constexpr double kQuarterTurn = std::numbers::pi / 2;

const Placement& placement_of(const Scene& scene, const Blow& blow) {
  return scene.placements[scene.colliders[blow.collider].placement];
}

Impact impact_of(const Scene& scene, const Blow& blow) { return *frailty_of(scene, scene.colliders[blow.collider]); }

Vec3 flat(Point point) { return {point.x, 0, point.y}; }

std::vector<Shard> at_rest(const Scene& scene, const Blow& blow) {
  const Placement& placement = placement_of(scene, blow);
  const Point ahead = direction_at(placement.heading);
  const Frame whole{flat(placement.at), {flat(ahead), Vec3{0, 1, 0}, flat(across(ahead))}, placement.scale};
  std::vector<Shard> shards;
  for (const Piece& piece : scene.objects[placement.object].pieces) {
    if (piece.zone != scene.colliders[blow.collider].zone) continue;
    shards.push_back({{whole.apply(piece.bounds.center()), whole.axes}, piece.bounds.size() * placement.scale});
  }
  return shards;
}

void launch(Shard& shard, std::size_t number, const Break& mode, const Blow& blow, std::size_t id_length) {
  const double angle = kGoldenAngle * static_cast<double>(number) + static_cast<double>(id_length);
  const auto third = static_cast<double>(number % 3);
  const double scatter = mode.scatter * (0.65 + 0.15 * third);
  const Point outward = direction_at(angle);
  shard.up = mode.lift * (0.75 + 0.125 * third);
  shard.spin = Vec3{outward.y, outward.x, std::sin(angle + 1)} * mode.spin;
  switch (mode.pattern) {
    case BreakPattern::scatter: shard.velocity = blow.velocity * 0.45 + outward * scatter; break;
    case BreakPattern::splinter:
      shard.velocity =
          blow.velocity * 0.55 + blow.direction * scatter + across(blow.direction) * (0.35 * scatter * outward.y);
      break;
    case BreakPattern::crumble:
      shard.velocity = blow.velocity * 0.08 + outward * (0.35 * scatter);
      shard.up *= 0.2;
      shard.spin = shard.spin * 0.45;
      break;
  }
}

void touch_ground(Shard& shard, double rebound) {
  const auto& axes = shard.frame.axes;
  const double below =
      (std::abs(axes[0].y) * shard.size.x + std::abs(axes[1].y) * shard.size.y + std::abs(axes[2].y) * shard.size.z) /
      2;
  if (shard.frame.origin.y > below) return;
  shard.frame.origin.y = below;
  shard.up = std::abs(shard.up) > 25 ? std::abs(shard.up) * rebound : 0;
  shard.velocity = shard.velocity * 0.72;
  shard.spin = shard.spin * 0.7;
  if (std::hypot(distance({}, shard.velocity), shard.up, length(shard.spin)) < 3)
    shard = {.frame = shard.frame, .size = shard.size, .is_settled = true};
}

void fly(Shard& shard, Tick ticks, double rebound, const std::optional<World>& world) {
  constexpr double kDt = kTickSeconds;
  const double drag = std::exp(-0.35 * kDt);
  Vec3& at = shard.frame.origin;
  for (; ticks > 0 && !shard.is_settled; --ticks) {
    shard.frame = shard.frame.nest(Frame::from_euler({}, shard.spin * (kDt / radians(1))));
    at = at + flat(shard.velocity * kDt) + Vec3{0, shard.up * kDt - kGravity / 2 * kDt * kDt, 0};
    shard.up -= kGravity * kDt;
    touch_ground(shard, rebound);
    shard.velocity = shard.velocity * drag;
    if (!world) continue;
    at.x = std::max(1.0, std::min(at.x, world->size.x - 1));
    at.z = std::max(1.0, std::min(at.z, world->size.y - 1));
  }
}

void tip(Shard& shard, const Fall& fall, Point direction, double age_s) {
  const double angle = std::min(fall.angle, kQuarterTurn * std::pow(age_s / fall.duration_s, 2));
  const Vec3 forward = flat(direction);
  const auto turned = [&](Vec3 v) {
    const double ahead = dot({v.x, v.z}, direction);
    return v + forward * (ahead * (std::cos(angle) - 1) + v.y * std::sin(angle)) +
           Vec3{0, v.y * (std::cos(angle) - 1) - ahead * std::sin(angle), 0};
  };
  shard.frame.origin = flat(fall.hinge) + turned(shard.frame.origin - flat(fall.hinge));
  for (Vec3& axis : shard.frame.axes) axis = turned(axis);
  shard.is_settled = angle == fall.angle;
}

double age_s(const Blow& blow, Millis now) {
  return static_cast<double>(tick_at(std::max<Millis>(0, now - blow.at))) / kTicksPerSecond;
}

}  // namespace

std::optional<Impact> frailty_of(const Scene& scene, const Collider& collider) {
  const Object& object = scene.objects[scene.placements[collider.placement].object];
  if (collider.zone) return object.zones[*collider.zone].mode;
  return object.falls_whole() ? object.impact : std::nullopt;
}

double lifetime_s(const Scene& scene, const Blow& blow) {
  const Impact impact = impact_of(scene, blow);
  const auto* mode = std::get_if<Break>(&impact);
  return mode != nullptr ? mode->lifetime_s : std::get<Topple>(impact).lifetime_s;
}

bool has_faded(const Scene& scene, const Blow& blow, Millis now) { return age_s(blow, now) >= lifetime_s(scene, blow); }

std::size_t count_pieces(const Scene& scene, const Blow& blow) {
  const auto& pieces = scene.objects[placement_of(scene, blow).object].pieces;
  return static_cast<std::size_t>(std::ranges::count(pieces, scene.colliders[blow.collider].zone, &Piece::zone));
}

Fall fall_of(const Scene& scene, const Blow& topple) {
  const Placement& placement = placement_of(scene, topple);
  const Object& object = scene.objects[placement.object];
  Fall fall{placement.at + topple.direction * (object.body.radius * placement.scale), kQuarterTurn,
            std::get<Topple>(impact_of(scene, topple)).duration_s};
  for (const auto& corners : object.parts) {
    for (const Vec3 corner : corners) {
      const double past_hinge = dot(to_world(placement, corner) - fall.hinge, topple.direction);
      const double height = corner.y * placement.scale;
      // A corner that already rests on the ground would keep the object from falling at all.
      if (past_hinge > 0 && height > 1) fall.angle = std::min(fall.angle, std::atan2(height, past_hinge));
    }
  }
  return fall;
}

std::vector<Shard> debris_at(const Scene& scene, const Blow& blow, Millis now) {
  if (has_faded(scene, blow, now)) return {};
  const Impact impact = impact_of(scene, blow);
  const double age = age_s(blow, now);
  std::vector<Shard> shards = at_rest(scene, blow);
  for (std::size_t number = 0; Shard & shard : shards) {
    if (const auto* mode = std::get_if<Break>(&impact)) {
      launch(shard, number++, *mode, blow, placement_of(scene, blow).id.size());
      fly(shard, tick_at(now - blow.at), mode->pattern == BreakPattern::crumble ? 0.06 : 0.23, scene.world);
    } else {
      tip(shard, fall_of(scene, blow), blow.direction, age);
    }
    shard.frame.scale = std::min(1.0, (lifetime_s(scene, blow) - age) / kFadeSeconds);
  }
  return shards;
}

}  // namespace world_npc::dream
