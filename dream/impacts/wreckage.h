#pragma once

#include <cstddef>
#include <deque>
#include <map>
#include <variant>
#include <vector>

#include "dream/impacts/ball.h"
#include "dream/impacts/debris.h"

namespace world_npc::dream {

// One move of a driven vehicle. It takes no time, and nothing stops it short: the vehicle is the caller's.
struct Move {
  Point from;
  Point to;
  Point velocity;
  double radius = 0;
  double height = 0;
};

// Something broken, or a ball as it leaves the vehicle.
using Hit = std::variant<Blow, Ball>;

struct Driven {
  std::vector<Hit> hits;  // In the order of the move.
  Point velocity;
};

// What vehicles have done to one scene, which must outlive it. Only a moving ball needs time to pass.
class Wreckage {
 public:
  static constexpr std::size_t kMaxLivePieces = 128;
  static constexpr std::size_t kMaxLiveObjects = 24;

  explicit Wreckage(const Scene& scene);

  // These two change what balls run into, so roll() to the present first.
  Driven drive(const Move& move, Millis now);
  void mend(std::size_t collider);

  // Gives the positions in balls() of those that came to rest.
  std::vector<std::size_t> roll(Millis now);

  // For stored state. Blows come in the order in which they were dealt.
  void restore(const Blow& blow);
  void restore(std::size_t ball, const Ball& state) { balls_[ball] = state; }

  [[nodiscard]] const std::map<std::size_t, Blow>& damage() const { return damage_; }  // By collider.
  [[nodiscard]] bool sees(Point from, Point to) const;
  // Those whose debris is still there, oldest first.
  [[nodiscard]] std::vector<Blow> fresh_blows(Millis now) const;
  [[nodiscard]] const std::vector<Ball>& balls() const { return balls_; }
  [[nodiscard]] Ball ball_at(std::size_t ball, Millis now) const;
  [[nodiscard]] bool is_at_rest() const;

 private:
  void strike(std::size_t collider, Point from, Millis now, Driven& driven);

  const Scene& scene_;
  std::vector<std::size_t> frail_;  // The colliders that can break.
  std::map<std::size_t, Blow> damage_;
  std::deque<Blow> fresh_;
  std::vector<Ball> balls_;
};

}  // namespace world_npc::dream
