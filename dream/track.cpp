#include "dream/track.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace world_npc::dream {
namespace {

// A tick this near the start of a stretch is at its start, however the sums were rounded.
constexpr double kSnapSeconds = 1e-6;
constexpr double kHeadingReach = 12;
constexpr double kSamePlace = 1e-9;

}  // namespace

Track::Track(const Route& route, double offset, double phase_s)
    : low_(route.points[0].at),
      high_(low_),
      loops_(route.loops),
      speed_(route.speed),
      offset_(offset),
      phase_s_(phase_s) {
  for (std::size_t i = 0; i < route.points.size() + (loops_ ? 1 : 0); ++i) {
    const Point point = route.points[i % route.points.size()].at;
    distances_.push_back(i == 0 ? 0 : length() + distance(points_.back(), point));
    points_.push_back(point);
    low_ = {std::min(low_.x, point.x), std::min(low_.y, point.y)};
    high_ = {std::max(high_.x, point.x), std::max(high_.y, point.y)};
  }
  forward_ = plan_pass(route, false);
  backward_ = plan_pass(route, true);
  pass_s_ = forward_.back().end_s;
}

std::vector<Track::Stretch> Track::plan_pass(const Route& route, bool backward) const {
  std::vector<Stretch> stretches;
  double travelled = 0;
  const auto add = [&](double seconds, bool moves) {
    const double start_s = stretches.empty() ? 0 : stretches.back().end_s;
    if (seconds > 0) stretches.push_back({start_s, start_s + seconds, travelled, moves});
  };
  const auto travel_to = [&](double goal) {
    // A shuttle is held at the route's end until it has used up its offset.
    const double held_until = loops_ ? travelled : std::clamp(offset_, travelled, goal);
    add((held_until - travelled) / speed_, false);
    travelled = held_until;
    add((goal - travelled) / speed_, true);
    travelled = goal;
  };
  add(route.wait_s, false);
  const std::size_t count = route.points.size();
  for (std::size_t step = 0; step < count; ++step) {
    const std::size_t i = backward ? count - 1 - step : step;
    if (route.points[i].wait_s == 0) continue;
    travel_to(backward ? length() - distances_[i] : distances_[i]);
    add(route.points[i].wait_s, false);
  }
  travel_to(length());
  return stretches;
}

Track::Moment Track::moment(Tick tick) const {
  const double seconds = static_cast<double>(tick) / kTicksPerSecond + phase_s_;
  Moment now{.pass = static_cast<std::int64_t>((seconds + kSnapSeconds) / pass_s_)};
  now.backward = !loops_ && now.pass % 2 == 1;
  const double in_pass = seconds - static_cast<double>(now.pass) * pass_s_;
  const std::vector<Stretch>& stretches = now.backward ? backward_ : forward_;
  now.stretch =
      &*std::ranges::upper_bound(stretches.begin(), stretches.end() - 1, in_pass + kSnapSeconds, {}, &Stretch::end_s);
  const double elapsed = in_pass - now.stretch->start_s;
  const double travelled =
      now.stretch->travelled + (now.stretch->moves && elapsed > kSnapSeconds ? elapsed * speed_ : 0);
  now.along = now.backward ? length() - (travelled - offset_) : travelled - offset_;
  if (!loops_) now.along = std::clamp(now.along, 0.0, length());
  return now;
}

Tick Track::first_tick_after(const Moment& moment) const {
  const double end_s = static_cast<double>(moment.pass) * pass_s_ + moment.stretch->end_s - phase_s_;
  return static_cast<Tick>(std::ceil((end_s - kSnapSeconds) * kTicksPerSecond));
}

bool Track::jumps(const Moment& from, const Moment& to) const { return !loops_ && offset_ > 0 && from.pass != to.pass; }

Point Track::point_along(double along) const {
  along = loops_ ? along - std::floor(along / length()) * length() : std::clamp(along, 0.0, length());
  const auto next = static_cast<std::size_t>(std::upper_bound(distances_.begin() + 1, distances_.end() - 1, along) -
                                             distances_.begin());
  const double share = (along - distances_[next - 1]) / (distances_[next] - distances_[next - 1]);
  return points_[next - 1] + (points_[next] - points_[next - 1]) * share;
}

Point Track::position(Tick tick) const { return point_along(moment(tick).along); }

double Track::heading(Tick tick) const {
  const Moment now = moment(tick);
  const Point way = point_along(now.along + kHeadingReach) - point_along(now.along - kHeadingReach);
  const double forward = std::atan2(way.y, way.x);
  if (!now.backward) return forward;
  return forward > 0 ? forward - std::numbers::pi : forward + std::numbers::pi;
}

Track::Span Track::span_from(Tick tick) const {
  const Point here = position(tick);
  const Moment next = moment(tick + 1);
  if (position(tick + 1) == here && !next.stretch->moves) {
    // Waits that follow each other in one place are one stand. No place is kept for a whole period.
    Tick until = tick + 1;
    for (Moment at = next; !at.stretch->moves && position(until) == here; at = moment(until)) {
      until = std::max(until + 1, first_tick_after(at));
    }
    return {position(until) == here ? until : until - 1, false};
  }
  if (!next.stretch->moves || jumps(moment(tick), next)) return {tick + 1, position(tick + 1) != here};
  const Tick until = std::max(tick + 1, first_tick_after(next));
  return {jumps(next, moment(until)) ? until - 1 : until, true};
}

void Track::append_corners(double from, double to, std::vector<Point>& path) const {
  const std::size_t first = path.size();
  const double low = std::min(from, to) + kSamePlace;
  const double high = std::max(from, to) - kSamePlace;
  for (auto lap = static_cast<int>(std::floor(low / length())); lap * length() < high; ++lap) {
    for (std::size_t i = 0; i + 1 < points_.size(); ++i) {
      const double along = lap * length() + distances_[i];
      if (along > low && along < high) path.push_back(points_[i]);
    }
  }
  if (to < from) std::reverse(path.begin() + static_cast<std::ptrdiff_t>(first), path.end());
}

std::vector<Point> Track::trace(Tick from, Tick to) const {
  const Moment start = moment(from);
  const Moment end = moment(to);
  std::vector<Point> path;
  path.reserve(points_.size() + 2);
  path.push_back(point_along(start.along));
  if (loops_ || start.pass == end.pass) {
    append_corners(start.along, end.along + static_cast<double>(end.pass - start.pass) * length(), path);
  } else {
    double along = start.along;
    for (std::int64_t pass = start.pass; pass < end.pass; ++pass) {
      const double turn = pass % 2 == 0 ? length() : 0;
      append_corners(along, turn, path);
      if (turn != along && (turn != end.along || pass + 1 < end.pass)) path.push_back(point_along(turn));
      along = turn;
    }
    append_corners(along, end.along, path);
  }
  path.push_back(point_along(end.along));
  return path;
}

Tick Track::ticks_within(Tick tick, double reach) const {
  const Moment now = moment(tick);
  // One tick is held back, in case the stretch's end rounds the other way.
  const Tick in_stretch = std::max<Tick>(first_tick_after(now) - tick - 2, 0);
  if (!now.stretch->moves) return in_stretch;
  const double at_full_speed = (reach / speed_ - 4 * kSnapSeconds) * kTicksPerSecond;
  return static_cast<Tick>(std::clamp(at_full_speed, 0.0, static_cast<double>(in_stretch)));
}

bool Track::passes(Point point, double radius) const {
  if (point.x < low_.x - radius || point.x > high_.x + radius || point.y < low_.y - radius ||
      point.y > high_.y + radius)
    return false;
  for (std::size_t i = 1; i < points_.size(); ++i) {
    if (distance_to_segment(point, points_[i - 1], points_[i]) <= radius) return true;
  }
  return false;
}

Tick Track::period() const { return static_cast<Tick>(std::ceil(2 * pass_s_ * kTicksPerSecond)); }

}  // namespace world_npc::dream
