#include "dream/crowds/streets.h"

#include <cmath>
#include <map>
#include <utility>

#include "dream/collider.h"

namespace world_npc::dream {
namespace {

constexpr double kJoined = 1;
// At less of an angle than this sine, one street carries on from the other.
constexpr double kLeastSine = 0.25;

// How far from a junction a zebra on one arm must be, to keep out of the other streets' roadways.
double setback(const Zebra& arm, std::span<const Zebra> arms) {
  double most = 0;
  for (const Zebra& other : arms) {
    const double sine = std::abs(cross(arm.middle.ahead, other.middle.ahead));
    if (sine < kLeastSine) continue;
    const double slant = walkway_of(*arm.street) * std::abs(dot(arm.middle.ahead, other.middle.ahead));
    most = std::max(most, (kerb_of(*other.street) + slant) / sine + std::max(arm.width, other.street->sidewalk) / 2);
  }
  return most > 0 ? most : kerb_of(*arm.street) + arm.width / 2;
}

}  // namespace

Station station_at(const Street& street, double length) {
  Station last{street.points[0], {1, 0}};
  for (std::size_t i = 1; i < street.points.size(); ++i) {
    const double stretch = distance(last.at, street.points[i]);
    if (stretch == 0) continue;
    last.ahead = direction_of(street.points[i] - last.at);
    if (length < stretch) return {last.at + last.ahead * std::max(0.0, length), last.ahead};
    length -= stretch;
    last.at = street.points[i];
  }
  return last;
}

double project(const Street& street, Point point) {
  double nearest = distance(point, street.points[0]);
  double found = 0;
  double length = 0;
  for (std::size_t i = 1; i < street.points.size(); ++i) {
    const Point from = street.points[i - 1];
    const double stretch = distance(from, street.points[i]);
    if (const double gap = distance_to_segment(point, from, street.points[i]); gap < nearest) {
      nearest = gap;
      found = length + std::clamp(dot(point - from, direction_of(street.points[i] - from)), 0.0, stretch);
    }
    length += stretch;
  }
  return found;
}

std::vector<Bend> bends_of(std::span<const Street> streets) {
  std::vector<Bend> bends;
  std::map<std::pair<double, double>, std::vector<Bend>> ends;
  for (const Street& street : streets) {
    std::vector<Point> points = street.points;
    points.erase(std::unique(points.begin(), points.end()), points.end());
    if (points.size() < 2) continue;
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
      bends.push_back(
          {&street, points[i], direction_of(points[i] - points[i - 1]), direction_of(points[i + 1] - points[i])});
    }
    for (const auto& [end, before] : {std::pair{points[0], points[1]}, {points.back(), points[points.size() - 2]}})
      ends[{std::round(end.x), std::round(end.y)}].push_back({&street, end, direction_of(end - before)});
  }
  for (const auto& [where, meeting] : ends) {
    if (meeting.size() == 2) bends.push_back({meeting[0].street, meeting[0].at, meeting[0].in, meeting[1].in * -1});
  }
  return bends;
}

std::vector<Zebra> zebras_of(const Crossing& crossing, std::span<const Street> streets) {
  const auto nearest_on = [&](const Street& street, Point point) {
    return Zebra{&street, station_at(street, project(street, point)), crossing.width};
  };
  const Zebra own = nearest_on(streets[crossing.street], crossing.at);
  if (!crossing.is_junction) return {own};
  std::vector<Zebra> meeting;
  for (const Street& street : streets) {
    const Zebra there = nearest_on(street, own.middle.at);
    if (distance(there.middle.at, own.middle.at) <= kJoined) meeting.push_back(there);
  }
  std::vector<Zebra> zebras;
  for (const Zebra& arm : meeting) {
    const double middle = project(*arm.street, own.middle.at);
    const double away = setback(arm, meeting);
    for (const double length : {middle - away, middle + away}) {
      if (length > 0 && length < path_length(arm.street->points))
        zebras.push_back({arm.street, station_at(*arm.street, length), crossing.width});
    }
  }
  return zebras;
}

}  // namespace world_npc::dream
