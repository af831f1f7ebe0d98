#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/geometry.h"
#include "dream/scene.h"
#include "dream/tick.h"

namespace world_npc::dream {

// A route as one placement travels it. Every Tick here is route time: the ticks spent patrolling.
class Track {
 public:
  Track(const Route& route, double offset, double phase_s);

  [[nodiscard]] Point position(Tick tick) const;
  [[nodiscard]] double heading(Tick tick) const;  // In (-pi, pi].

  // A run of ticks spent standing still, or moving at one speed.
  struct Span {
    Tick until = 0;  // After the tick asked about.
    bool moves = false;
  };
  // A shuttle with an offset turns short of the route's end, and is at that end a tick later: a span of its own.
  [[nodiscard]] Span span_from(Tick tick) const;
  // The polyline from position(from) to position(to), which are within one span.
  [[nodiscard]] std::vector<Point> trace(Tick from, Tick to) const;

  // How many ticks after `tick` are sure to be nearer than `reach` to position(tick). It may fall short.
  [[nodiscard]] Tick ticks_within(Tick tick, double reach) const;
  // Whether the route comes within `radius` of `point`, on the ground.
  [[nodiscard]] bool passes(Point point, double radius) const;
  // The positions repeat after at most this long.
  [[nodiscard]] Tick period() const;

 private:
  // A part of one pass over the route: a wait, or the travel between two.
  struct Stretch {
    double start_s = 0;
    double end_s = 0;
    double travelled = 0;  // At its start.
    bool moves = false;
  };
  struct Moment {
    std::int64_t pass = 0;
    const Stretch* stretch = nullptr;
    bool backward = false;
    double along = 0;  // From the route's first point; on a loop it may lie outside the length.
  };

  [[nodiscard]] std::vector<Stretch> plan_pass(const Route& route, bool backward) const;
  [[nodiscard]] Moment moment(Tick tick) const;
  [[nodiscard]] Tick first_tick_after(const Moment& moment) const;
  [[nodiscard]] bool jumps(const Moment& from, const Moment& to) const;
  [[nodiscard]] Point point_along(double along) const;
  void append_corners(double from, double to, std::vector<Point>& path) const;
  [[nodiscard]] double length() const { return distances_.back(); }

  std::vector<Point> points_;      // A loop's first is also its last.
  std::vector<double> distances_;  // Of each point from the first.
  Point low_;
  Point high_;
  std::vector<Stretch> forward_;
  std::vector<Stretch> backward_;
  bool loops_;
  double speed_;
  double offset_;
  double phase_s_;
  double pass_s_;
};

}  // namespace world_npc::dream
