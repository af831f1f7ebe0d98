#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "dream/scene.h"

namespace world_npc::dream {

// Where one job's journeys may go: its own surfaces and interiors, every sidewalk and every crossing.
// A job that names none that the service knows may go anywhere. The scene must outlive it.
class Ground {
 public:
  Ground(const Scene& scene, const Grounds& names);

  [[nodiscard]] bool contains(Point point) const;
  [[nodiscard]] bool contains(Point from, Point to) const;
  // Whether the job's own ground, streets aside, comes within `reach` of the point.
  [[nodiscard]] bool serves(Point point, double reach) const;
  // Whether a body could stand there without touching a solid.
  [[nodiscard]] bool is_free(Point point, const Body& body) const;

  // A short way to the nearest of `goals`, or none. It goes round solids, broken or not, since they may be mended
  // meanwhile. A start or a goal that is off the ground is joined to it in a straight line.
  [[nodiscard]] std::optional<std::vector<Point>> route(Point from, std::span<const Point> goals,
                                                        const Body& body) const;

 private:
  class Search;

  // A convex polygon.
  struct Patch {
    enum class Kind { own, crossing, sidewalk, roadway };
    struct Side {
      Point inward;
      double offset = 0;

      [[nodiscard]] double depth(Point point) const { return dot(inward, point) - offset; }
    };

    Patch(Kind what, std::span<const Point> outline);
    [[nodiscard]] bool contains(Point point, double margin) const;

    Kind kind;
    std::vector<Point> corners;
    std::vector<Side> sides;
    Point middle;
    double reach = 0;
  };

  bool add_named(const Scene& scene, const std::string& name);
  void add_street(const Street& street);
  void add_crossing(const Crossing& crossing, const Street& street);
  // False if they do not meet.
  bool add_gates(const Patch& a, const Patch& b);
  [[nodiscard]] Point nearest_to(Point point) const;

  std::vector<Patch> patches_;
  std::vector<Point> gates_;  // Where patches overlap.
  std::vector<const Collider*> solids_;
};

}  // namespace world_npc::dream
