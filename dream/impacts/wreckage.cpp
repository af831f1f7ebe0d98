#include "dream/impacts/wreckage.h"

#include <algorithm>
#include <cmath>

#include "dream/collider.h"
#include "dream/sight.h"

namespace world_npc::dream {
namespace {

constexpr double kSpeedKept = 0.82;
constexpr Tick kTicksBetweenLooks = 30;

// A move, cut into steps of at most half the vehicle's radius.
class Substeps {
 public:
  // The vehicle overlaps a collider or a ball at the end of a step.
  struct Touch {
    int step = 0;
    bool is_ball = false;
    std::size_t what = 0;

    friend auto operator<=>(const Touch&, const Touch&) = default;
  };

  explicit Substeps(const Move& move)
      : move_(move),
        length_(distance(move.from, move.to)),
        count_(std::max(1, static_cast<int>(std::ceil(length_ / (move.radius / 2))))) {}

  [[nodiscard]] Point position(int step) const { return move_.from + (move_.to - move_.from) * (1.0 * step / count_); }

  // Visits only the steps beside the cylinder, so a long move costs no more than a short one.
  void find(Touch touch, const Collider& cylinder, std::vector<Touch>& found) const {
    const double reach = move_.radius + cylinder.radius;
    if (std::min(move_.height, cylinder.top) - std::max(0.0, cylinder.bottom) <= 0.05 ||
        distance_to_segment(cylinder.center, move_.from, move_.to) >= reach)
      return;
    const double along = dot(cylinder.center - move_.from, direction_of(move_.to - move_.from));
    const auto step_at = [&](double gone) {
      return static_cast<int>(std::clamp(gone / std::max(length_, 1e-9) * count_, 1.0, 1.0 * count_));
    };
    for (touch.step = step_at(along - reach); touch.step <= step_at(along + reach); ++touch.step) {
      if (distance(position(touch.step), cylinder.center) < reach) found.push_back(touch);
    }
  }

 private:
  const Move& move_;
  double length_;
  int count_;
};

double speed_to_break(const Impact& impact) {
  const auto* mode = std::get_if<Break>(&impact);
  return mode != nullptr ? mode->speed : std::get<Topple>(impact).speed;
}

}  // namespace

Wreckage::Wreckage(const Scene& scene) : scene_(scene) {
  for (std::size_t i = 0; i < scene.colliders.size(); ++i) {
    if (frailty_of(scene, scene.colliders[i])) frail_.push_back(i);
  }
  for (std::size_t i = 0; i < scene.placements.size(); ++i) {
    const Placement& placement = scene.placements[i];
    const Object& object = scene.objects[placement.object];
    if (placement.role == Role::prop && object.impact && !object.falls_whole()) balls_.push_back({i, placement.at});
  }
}

Driven Wreckage::drive(const Move& move, Millis now) {
  const Substeps steps(move);
  std::vector<Substeps::Touch> touches;
  for (const std::size_t collider : frail_) steps.find({.what = collider}, scene_.colliders[collider], touches);
  for (std::size_t i = 0; const Ball& ball : balls_) {
    steps.find(
        {.is_ball = true, .what = i++},
        {.center = ball.at, .radius = radius_of(scene_, ball), .bottom = ball.height, .top = top_of(scene_, ball)},
        touches);
  }
  std::ranges::sort(touches);

  Driven driven{.velocity = move.velocity};
  // No time passes in which a kicked ball could get away, so it is kicked once a move.
  std::vector<bool> kicked(balls_.size());
  for (const auto& [step, is_ball, what] : touches) {
    if (!is_ball) {
      strike(what, steps.position(step - 1), now, driven);
    } else if (!kicked[what] && kick(scene_, balls_[what], steps.position(step), move.radius, driven.velocity)) {
      kicked[what] = true;
      balls_[what].tick = tick_at(now);
      driven.hits.emplace_back(balls_[what]);
    }
  }
  return driven;
}

void Wreckage::strike(std::size_t collider, Point from, Millis now, Driven& driven) {
  if (damage_.contains(collider)) return;
  const Collider& solid = scene_.colliders[collider];
  const Blow blow{collider, now, driven.velocity, direction_of(solid.center - from, direction_of(driven.velocity))};
  if (dot(blow.velocity, blow.direction) < speed_to_break(*frailty_of(scene_, solid))) return;
  restore(blow);
  driven.hits.emplace_back(blow);
  driven.velocity = driven.velocity * kSpeedKept;
}

void Wreckage::restore(const Blow& blow) {
  damage_[blow.collider] = blow;
  std::erase_if(fresh_, [&](const Blow& earlier) { return has_faded(scene_, earlier, blow.at); });
  fresh_.push_back(blow);
  const auto placement_of = [this](const Blow& dealt) { return scene_.colliders[dealt.collider].placement; };
  while (true) {
    std::size_t pieces = 0;
    std::vector<std::size_t> objects;
    for (const Blow& live : fresh_) {
      pieces += count_pieces(scene_, live);
      if (std::ranges::count(objects, placement_of(live)) == 0) objects.push_back(placement_of(live));
    }
    if (pieces <= kMaxLivePieces && objects.size() <= kMaxLiveObjects) return;
    std::erase_if(fresh_, [&](const Blow& live) { return placement_of(live) == objects[0]; });
  }
}

void Wreckage::mend(std::size_t collider) {
  damage_.erase(collider);
  std::erase_if(fresh_, [&](const Blow& blow) { return blow.collider == collider; });
}

std::vector<std::size_t> Wreckage::roll(Millis now) {
  std::vector<std::size_t> rested;
  for (std::size_t i = 0; i < balls_.size(); ++i) {
    if (!balls_[i].is_moving()) continue;
    balls_[i] = ball_at(i, now);
    if (!balls_[i].is_moving()) rested.push_back(i);
  }
  return rested;
}

Ball Wreckage::ball_at(std::size_t ball, Millis now) const {
  Ball state = balls_[ball];
  std::vector<const Collider*> solids;
  while (state.is_moving() && state.tick < tick_at(now)) {
    // Twice what it could roll leaves room for being pushed out of a solid.
    const double reach = radius_of(scene_, state) + 2 * Ball::kMaxSpeed * kTickSeconds * kTicksBetweenLooks;
    solids.clear();
    for (std::size_t i = 0; i < scene_.colliders.size(); ++i) {
      const Collider& solid = scene_.colliders[i];
      if (distance(solid.center, state.at) <= reach + reach_of(solid) && !damage_.contains(i)) solids.push_back(&solid);
    }
    dream::roll(scene_, state, std::min(tick_at(now), state.tick + kTicksBetweenLooks), solids);
  }
  return state;
}

bool Wreckage::is_at_rest() const { return std::ranges::none_of(balls_, &Ball::is_moving); }

bool Wreckage::sees(Point from, Point to) const {
  return has_clear_sight(scene_, from, to, [this](const Collider& collider) {
    return damage_.contains(static_cast<std::size_t>(&collider - scene_.colliders.data()));
  });
}

std::vector<Blow> Wreckage::fresh_blows(Millis now) const {
  std::vector<Blow> blows;
  std::ranges::copy_if(fresh_, std::back_inserter(blows),
                       [&](const Blow& blow) { return !has_faded(scene_, blow, now); });
  return blows;
}

}  // namespace world_npc::dream
