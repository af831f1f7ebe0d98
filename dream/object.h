#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/geometry.h"
#include "dream/space.h"

// An object is a template. Its lengths are as authored, before any scale; its angles are in radians.
namespace world_npc::dream {

enum class Interaction { solid, knockable, decor };

struct Body {
  Interaction interaction = Interaction::solid;
  double radius = 0;
  double height = 0;
  double friction = 0;
  double clearance = 0;
};

struct Measure {
  std::string kind;
  double meters = 0;
};

// An upright cylinder or, when `radius` is 0, an upright box.
struct Contact {
  Vec3 at;  // The middle of its base.
  double height = 0;
  double radius = 0;
  Point size;
  double heading = 0;
};

struct Seat {
  std::string id;
  Vec3 at;
  Point approach;  // As x and z.
  double heading = 0;
};

struct Bounce {
  double restitution = 0;
  double lift = 0;
};

enum class BreakPattern { scatter, splinter, crumble };

struct Break {
  double speed = 0;
  double scatter = 0;
  double lift = 0;
  double spin = 0;
  double lifetime_s = 0;
  BreakPattern pattern = BreakPattern::scatter;
};

struct Topple {
  double speed = 0;
  double duration_s = 0;
  double lifetime_s = 0;
};

using Impact = std::variant<Bounce, Break, Topple>;

// A section that breaks off and leaves the rest standing.
struct Zone {
  std::string id;
  Contact contact;
  Break mode;
};

// What comes off in one lump.
struct Piece {
  Box bounds;                       // At rest.
  std::optional<std::size_t> zone;  // In Object::zones.
};

struct Object {
  std::string id;  // In Dream 1, the label. A module's object whose name is taken is <module>/<name>.
  std::string label;
  Body body;
  std::optional<Measure> measure;
  double measure_factor = 1;
  std::vector<std::array<Vec3, 8>> parts;  // The corners of each, at rest.
  std::vector<Contact> contacts;           // They replace the body's cylinder.
  std::vector<Seat> seats;
  std::optional<Impact> impact;  // After the project's rules.
  std::vector<Zone> zones;
  std::vector<Piece> pieces;  // In source order; empty unless it breaks, topples or has zones.
  std::string control;        // How a player would drive it; empty if none can.
  bool is_rideable = false;
  bool emits = false;
  bool has_lamp = false;
  bool has_foundation = false;
  bool has_interior = false;
  bool has_animated_joints = false;
  bool sways = false;

  // Whether one hit takes the whole object away.
  [[nodiscard]] bool falls_whole() const { return impact && !std::holds_alternative<Bounce>(*impact); }
};

}  // namespace world_npc::dream
