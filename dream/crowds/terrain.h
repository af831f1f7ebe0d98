#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "dream/crowds/streets.h"
#include "dream/patch.h"
#include "dream/scene.h"

namespace world_npc::dream {

// Thrown while a crowd is laid out, when the scene has more than `limit` of `what`.
struct OverLimit {
  std::size_t limit = 0;
  std::string_view what;
};

// A building's way to its street.
struct Site {
  std::string id;
  std::size_t street = 0;
  std::vector<Point> path;  // Not empty.
  double width = 0;
};

struct Segment {
  Point from;
  Point to;
};

// What lies on the ground of a scene that has a world, for laying out its crowd. The scene must outlive it.
// Streets are carried and no budget bounds them, so it counts its work, and any call may throw OverLimit.
class Terrain {
 public:
  enum class Layer {
    roadway,
    sidewalk,  // With the roadway between.
    way,       // Crossings and sites' paths.
    plaza,     // The surfaces that are walkable.
    surface,
    water,
    solid,
    taken,  // The discs that furnishing keeps clear of.
  };

  Terrain(const Scene& scene, std::vector<Site> sites, std::vector<Patch> waters);

  [[nodiscard]] const Scene& scene() const { return scene_; }
  [[nodiscard]] const std::vector<Site>& sites() const { return sites_; }
  [[nodiscard]] const std::vector<Bend>& bends() const { return bends_; }
  [[nodiscard]] const std::vector<Zebra>& zebras() const { return zebras_; }

  // For when the scene's colliders have changed.
  void read_solids();
  void take(Point at, double radius) { layer(Layer::taken).push_back(Patch::disc(at, radius)); }

  // Those that the line comes nearer to than `margin`, which is above 0.
  [[nodiscard]] std::vector<const Patch*> near(Layer which, Segment line, double margin) const;
  [[nodiscard]] bool touches(Layer which, Point at, double margin) const {
    return !near(which, {at, at}, margin).empty();
  }
  [[nodiscard]] const Surface& surface_of(const Patch& patch) const {
    return scene_.surfaces[static_cast<std::size_t>(&patch - layer(Layer::surface).data())];
  }
  [[nodiscard]] bool is_in_world(Point at, double margin) const;
  // From the line to the nearest solid, or `most` if that is less.
  [[nodiscard]] double room(Segment line, double most) const;

  // These leave solids aside.
  [[nodiscard]] bool is_walkable(Point at) const;
  [[nodiscard]] bool is_walkable(Segment line) const;
  // With `sidewalks_only`, a crossing does not carry the line over a roadway.
  [[nodiscard]] std::vector<Segment> walkable_parts(Segment line, bool sidewalks_only) const;

  // All that a roamer of that radius could meet within `reach` of the point.
  [[nodiscard]] std::vector<Obstacle> obstacles(Point at, double radius, double reach) const;
  // Whether the member could start there.
  [[nodiscard]] bool holds(const Member& member, Point at) const;

  void spend(std::size_t steps) const;

 private:
  [[nodiscard]] std::vector<Patch>& layer(Layer which) { return layers_[static_cast<std::size_t>(which)]; }
  [[nodiscard]] const std::vector<Patch>& layer(Layer which) const { return layers_[static_cast<std::size_t>(which)]; }
  [[nodiscard]] std::vector<const Patch*> candidates(Layer which, Segment line, double margin) const;
  [[nodiscard]] bool covers(Layer which, Point at) const;
  [[nodiscard]] bool is_on_sidewalk(Point at) const {
    return covers(Layer::sidewalk, at) && !covers(Layer::roadway, at);
  }
  void add_band(Layer which, std::span<const Point> points, double half_width);
  void add_streets();

  const Scene& scene_;
  std::vector<Site> sites_;
  std::vector<Bend> bends_;
  std::vector<Zebra> zebras_;
  std::array<std::vector<Patch>, static_cast<std::size_t>(Layer::taken) + 1> layers_;
  mutable std::size_t steps_ = 0;
};

}  // namespace world_npc::dream
