#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/geometry.h"
#include "dream/behavior.h"
#include "dream/crowd.h"
#include "dream/economy.h"
#include "dream/object.h"

// A compiled Dream project. One unit is one pixel; headings are in radians, 0 along +x and pi/2 along +y.
namespace world_npc::dream {

struct RoutePoint {
  Point at;
  double wait_s = 0;  // Above 0 for a stop.
};

struct Route {
  std::string id;
  std::string kind;
  bool loops = false;  // Otherwise it shuttles.
  double speed = 0;
  double wait_s = 0;
  double altitude = 0;
  std::vector<RoutePoint> points;
};

enum class Role { prop, npc, controllable, ambient };

struct Placement {
  std::string id;
  Role role = Role::prop;
  std::size_t object = 0;  // In Scene::objects; and so on.
  std::optional<std::size_t> route;
  std::optional<std::size_t> behavior;
  Point at;  // Without a route.
  double heading = 0;
  double scale = 1;  // The placement's own times the object's measure factor.
  double offset = 0;
  double phase_s = 0;
};

// A solid prop's contact or zone, in the world: an upright cylinder or, when `radius` is 0, an upright box.
struct Collider {
  std::size_t placement = 0;
  std::optional<std::size_t> zone;  // In the object's zones.
  Point center;
  double radius = 0;
  Point size;
  double heading = 0;
  double bottom = 0;
  double top = 0;

  friend bool operator==(const Collider&, const Collider&) = default;
};

struct Surface {
  std::string id;
  std::vector<Point> points;
  bool walkable = false;
};

struct Street {
  std::string id;
  std::vector<Point> points;
  double width = 0;  // From kerb to kerb, with any cycle lanes.
  double sidewalk = 0;
};

struct Crossing {
  std::string id;
  std::size_t street = 0;
  Point at;
  double width = 0;
  bool is_junction = false;  // For a crowd, it stands for one on each arm.
};

struct World {
  Point size;
  std::optional<Point> spawn;  // None when it is a junction that gives no point.
  double heading = 0;
  bool damage_pool = false;
};

struct Daylight {
  double cycle_s = 0;
  double start_hour = 0;
};

// Something that the source holds and the service does not run.
struct Carried {
  std::string feature;  // A keyword ("hill") or a field ("part.motion").
  int count = 0;
  int line = 0;        // Of the first.
  std::string module;  // Of the first; empty for the entry file.
  std::string reason;  // Empty unless the feature would otherwise be kept.
};

struct Scene {
  std::optional<World> world;
  std::optional<Daylight> daylight;
  std::vector<Object> objects;
  std::vector<Route> routes;
  std::vector<Behavior> behaviors;
  std::vector<Placement> placements;  // Those that furnishing made come last.
  std::vector<Collider> colliders;
  std::vector<Surface> surfaces;
  std::vector<Street> streets;
  std::vector<Crossing> crossings;
  Crowd crowd;
  std::optional<Economy> economy;
  std::vector<Carried> carried;
};

struct Counts {
  std::size_t behaviors = 0;
  std::size_t states = 0;
  std::size_t routes = 0;
  std::size_t npcs = 0;
  std::vector<std::pair<std::string, std::size_t>> pieces;  // By object id, for the objects that have any.
};

[[nodiscard]] Counts count(const Scene& scene);

// The position of the item with this id in any list of a Scene, a Behavior or an Economy.
template <class Item>
[[nodiscard]] std::optional<std::size_t> index_of(const std::vector<Item>& items, std::string_view id) {
  for (std::size_t i = 0; i < items.size(); ++i) {
    if (items[i].id == id) return i;
  }
  return std::nullopt;
}

// Where a point of a fixed placement's object lies on the ground.
[[nodiscard]] Point to_world(const Placement& placement, Vec3 point);

}  // namespace world_npc::dream
