#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "base/geometry.h"
#include "town/plan.h"

namespace world_npc::executor {

// None if the two are too close to tell.
[[nodiscard]] inline std::optional<double> heading_towards(Point from, Point to) {
  return distance(from, to) > 0.1 ? std::optional(std::atan2(to.y - from.y, to.x - from.x)) : std::nullopt;
}

struct Perform {
  Point at;
  LocationId location = kNo<LocationId>;
  ActivityKind kind = ActivityKind::rest;
  Label title;
  std::optional<float> heading;  // In radians: 0 along +x, and pi/2 along +y. Only a script sets one.

  friend bool operator==(const Perform&, const Perform&) = default;
};

struct Walk {
  std::vector<Point> path;  // On one map, covered at constant speed.
};

struct Transition {
  MapId from_map{};
  MapId to_map{};
  Point from;
  Point to;
};

// What a client draws.
struct Action {
  WorldTime started_at = 0;
  WorldTime ends_at = 0;     // kNever if only something else can end it.
  std::uint64_t errand = 0;  // The errand that it serves, if not 0.
  std::variant<Perform, Walk, Transition> what;

  template <class Kind>
  [[nodiscard]] const Kind* as() const {
    return std::get_if<Kind>(&what);
  }

  // An NPC in transition is at the door that it went in by.
  [[nodiscard]] Point position_at(WorldTime time) const {
    if (const auto* perform = as<Perform>()) return perform->at;
    if (const auto* transition = as<Transition>()) return transition->from;
    if (time >= ends_at) return as<Walk>()->path.back();
    return along_path(as<Walk>()->path, fraction_at(time)).point;
  }

  [[nodiscard]] double fraction_at(WorldTime time) const {
    return time >= ends_at ? 1 : static_cast<double>(time - started_at) / static_cast<double>(ends_at - started_at);
  }
};

}  // namespace world_npc::executor
