#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "dream/commerce/ground.h"
#include "dream/commerce/party.h"

namespace world_npc::dream {

using Path = std::vector<Point>;  // One point, for someone who is already there.

// An economy's journeys. They come round again and again and do not depend on damage, so they are kept.
class Ways {
 public:
  static constexpr double kWorkingReach = 12;  // From the edge of what is repaired.

  explicit Ways(const Scene& scene) : scene_(scene) {}

  struct Walker {
    const Grounds& grounds;
    std::size_t placement = 0;
    Point at;
  };

  [[nodiscard]] std::optional<Path> to_point(const Walker& walker, Point goal);
  // To where it is within `radius` of a vendor at `counter`, and in sight.
  [[nodiscard]] std::optional<Path> to_counter(const Walker& walker, Point counter, double radius);
  [[nodiscard]] std::optional<Path> to_mend(const Walker& walker, const Collider& target);
  [[nodiscard]] std::optional<Path> to_seat(const Walker& walker, SeatRef seat);

  [[nodiscard]] const Ground& ground(const Grounds& names);

 private:
  static constexpr std::size_t kMaxKept = 512;
  static constexpr std::size_t kMaxDeadEnds = 16'384;

  // The ground, the walker, where it starts, and the circle that it is bound for.
  using Key = std::tuple<const Ground*, std::size_t, double, double, double, double, double>;

  [[nodiscard]] Body body_of(const Walker& walker) const;
  template <class Find>
  std::optional<Path> kept(const Walker& walker, Point center, double radius, const Find& find);

  const Scene& scene_;
  std::map<Grounds, Ground> grounds_;
  std::map<Key, std::optional<Path>> kept_;
  std::set<Key> dead_ends_;  // For walkers on a route, by the square that they start in.
};

// Where one stands to sit down, and where one sits.
[[nodiscard]] Point approach_of(const Scene& scene, SeatRef seat);
[[nodiscard]] Point position_of(const Scene& scene, SeatRef seat);

}  // namespace world_npc::dream
