#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "dream/patch.h"

// What fills a scene without being anyone in particular (docs/crowds.md). Positions in lists refer to the Scene.
namespace world_npc::dream {

// The ways that a map's walkers take.
struct Footpaths {
  struct Edge {
    std::array<std::uint32_t, 2> ends{};
    double room = 0;  // The widest radius that passes its solids, up to that of the widest walker.

    friend bool operator==(const Edge&, const Edge&) = default;
  };

  std::vector<Point> nodes;
  std::vector<Edge> edges;
  std::vector<std::vector<std::uint32_t>> edges_at;  // For each node.

  friend bool operator==(const Footpaths&, const Footpaths&) = default;
};

// Where a walker steps from its start on to the footpaths.
struct Foothold {
  std::uint32_t edge = 0;
  Point at;

  friend bool operator==(const Foothold&, const Foothold&) = default;
};

struct Walking {
  double speed = 0;
  double wait_s = 0;
  std::optional<Foothold> foothold;  // With none in reach, it stands.

  friend bool operator==(const Walking&, const Walking&) = default;
};

struct Obstacle {
  Patch patch;
  double margin = 0;  // For a roamer's center.

  friend bool operator==(const Obstacle&, const Obstacle&) = default;
};

struct Roaming {
  double radius = 0;
  double speed = 0;
  double alert = 0;
  double flee_speed = 0;
  double recover_s = 0;
  bool hops = false;
  // Its center stays in this box and clear of these, which are all that it could reach.
  Point low;
  Point high;
  std::vector<Obstacle> obstacles;

  friend bool operator==(const Roaming&, const Roaming&) = default;
};

// A placement whose role is ambient.
struct Member {
  std::size_t placement = 0;
  double radius = 0;
  std::variant<Walking, Roaming> motion;
};

// What came of one `furnish`: placements that follow each other.
struct Furnishing {
  std::string id;
  std::size_t first = 0;
  std::size_t count = 0;
  bool rests = false;
  std::string paving;  // A colour, or empty.

  friend bool operator==(const Furnishing&, const Furnishing&) = default;
};

struct Flock {
  std::string id;
  std::size_t object = 0;
  Point at;
  Point radius;
  int count = 0;
  double altitude = 0;
  double speed = 0;
  int seed = 0;
  double flap_hz = 0;
  double flap_deg = 0;

  friend bool operator==(const Flock&, const Flock&) = default;
};

// Empty in a project with no world.
struct Crowd {
  std::vector<Furnishing> furnishings;
  std::vector<Member> members;
  std::vector<std::size_t> parked;  // Placements.
  std::vector<Flock> flocks;
  Footpaths footpaths;  // Empty unless some member walks.
};

}  // namespace world_npc::dream
