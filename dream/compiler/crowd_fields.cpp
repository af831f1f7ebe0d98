#include "dream/compiler/crowd_fields.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "dream/compiler/build.h"
#include "dream/crowds/slots.h"

namespace world_npc::dream {
namespace {

constexpr ErrorCode kPopulation = ErrorCode::population;
constexpr double kWidestBird = 20;
constexpr double kFlocksBerth = 8;
constexpr double kLeastStreetSpacing = 80;

std::string_view object_field(const Node& node) { return node.has("objects") ? "objects" : "object"; }

void check_passive(const Node& node, const Object& object, std::string_view what) {
  const bool is_passive = object.body.interaction == Interaction::decor && !object.impact && object.zones.empty() &&
                          !object.has_foundation && !object.is_rideable && object.control.empty() && !object.emits &&
                          !object.has_lamp;
  node.require(is_passive, kPopulation, object_field(node), fmt::format("{} cannot be {}", in_quotes(object.id), what),
               "use an object whose body is decor, with no impact, zone, foundation, contact, rideable, emit or lamp");
}

void check_parked(const Node& node, const Object& object) {
  const auto require = [&](bool holds, std::string_view why) {
    node.require(holds, ErrorCode::agent, object_field(node),
                 fmt::format("{} cannot be parked: {}", in_quotes(object.id), why), "park another object");
  };
  for (const std::string_view craft : {"boat", "plane"})
    require(object.control != craft && (!object.measure || object.measure->kind != craft), "it is a boat or a plane");
  require(object.body.interaction == Interaction::solid, "its body is not solid");
  require(!object.has_foundation && !object.impact && object.zones.empty() && !object.emits && !object.has_lamp,
          "it has a foundation, an impact, a zone, an emit or a lamp");
}

void check_still(const Node& node, const Object& object, bool may_break) {
  const auto require = [&](bool holds, std::string_view why, std::string_view hint) {
    node.require(holds, kPopulation, object_field(node),
                 fmt::format("{} cannot {}: {}", in_quotes(object.id), node.has("objects") ? "furnish" : "rest", why),
                 hint);
  };
  const std::string_view hint = node.has("objects") ? "place it by itself" : "remove pose";
  require(object.body.interaction != Interaction::knockable, "it is knockable", hint);
  require(!object.emits, "it emits", hint);
  require(object.zones.empty(), "it has zones", hint);
  require(!object.impact || may_break, "it breaks",
          node.has("objects") ? "use world(...,damage_pool=true), or place it by itself" : hint);
}

void check_list(const Node& node, std::string_view field, std::size_t most, bool may_repeat = false) {
  if (!node.has(field)) return;
  const std::vector<std::string> ids = node.strings(field);
  node.require(!ids.empty() && ids.size() <= most, kPopulation, field, fmt::format("{} has {} ids", field, ids.size()),
               fmt::format("give 1 to {}", most));
  for (std::set<std::string_view> seen; const std::string& id : ids) {
    node.require(may_repeat || seen.insert(id).second, kPopulation, field,
                 fmt::format("{} has {} twice", field, in_quotes(id)), "remove one");
  }
}

void check_furnish_combinations(const Node& node) {
  const auto require = [&](bool holds, std::string_view field, std::string_view message, std::string_view hint) {
    node.require(holds, kPopulation, field, message, hint);
  };
  const bool has_sites = node.has("sites");
  require(node.has("streets") != has_sites, {}, "furnish goes either along streets or by sites",
          "give one of streets and sites");
  require(node.has("count") == has_sites, "count", "count goes with sites, and only with sites",
          has_sites ? "add count, from 1 to 12" : "remove count");
  require(has_sites || node.number("spacing") >= kLeastStreetSpacing, "spacing", "this is too close for streets",
          "use 80 or more");
  require(has_sites || !node.has("paving"), "paving", "paving goes only with sites", "remove paving");
  require(!node.has("pose") || !node.has("motion"), "pose", "what moves cannot rest", "keep one of pose and motion");
  const bool on_sidewalk = node.text("on") == "sidewalk";
  require(on_sidewalk || node.text("motion") != "walk", "motion", "walkers start on the sidewalk", "add on=sidewalk");
  require(!on_sidewalk || node.number("setback") == 0, "setback", "nothing on a sidewalk is set back", "use setback=0");
  require(!on_sidewalk || !node.has("paving"), "paving", "a sidewalk is paved already", "remove paving");
  require(node.text("role") != "controllable" || (!node.has("pose") && !node.has("motion") && !on_sidewalk), "role",
          "parked vehicles take no pose, motion or on=sidewalk", "remove those, or the role");
}

}  // namespace

void check_crowd_fields(const Node& node, const Placement& placement, const Object& object) {
  node.require(placement.role != Role::ambient || node.has("motion"), ErrorCode::schema, "role",
               "an ambient placement needs a motion", "add motion=walk(...) or motion=roam(...)");
  if (node.flag("parked")) check_parked(node, object);
  if (node.has("pose")) check_still(node, object, false);
}

void check_furnish_fields(const Node& node, const Scene& scene, const ObjectFinder& find_object) {
  check_list(node, "objects", 8, true);
  for (const std::string_view field : {"streets", "sites", "omit"}) check_list(node, field, 32);
  check_furnish_combinations(node);
  for (const std::string& id : node.strings("objects")) {
    const Object& object = scene.objects[find_object(node, id)];
    check_meters(node, object, 1);
    // A file with no world may be meant for one with a pool.
    if (node.text("role") != "controllable") check_still(node, object, !scene.world || scene.world->damage_pool);
    node.require(node.text("on") != "sidewalk" || object.body.interaction == Interaction::decor, kPopulation, "objects",
                 fmt::format("{} would block the sidewalk", in_quotes(id)), "make its body decor, or use on=verge");
    if (node.has("motion")) (void)read_member(node, object, object.measure_factor);
    if (node.text("role") != "controllable") continue;
    node.require(!object.control.empty(), kPopulation, "role", fmt::format("{} cannot be controlled", in_quotes(id)),
                 "give it rideable(control=...)");
    check_parked(node, object);
  }
}

Member read_member(const Node& node, const Object& object, double scale) {
  check_passive(node, object, "a member of a crowd");
  const Datum& motion = *node.find("motion");
  const double radius = radius_of(object, scale);
  if (motion.word == "walk") return {0, radius, Walking{motion.number("speed"), motion.number("wait_s", 1)}};
  node.require(motion.number("flee_speed") >= motion.number("speed"), kPopulation, "motion",
               "it would flee more slowly than it roams", "make flee_speed at least speed");
  return {0, radius,
          Roaming{motion.number("radius"), motion.number("speed"), motion.number("alert"), motion.number("flee_speed"),
                  motion.number("recover_s", 2), motion.text("gait") == "hop"}};
}

Flock read_flock(const Node& node, std::size_t object, const Scene& scene) {
  const Object& bird = scene.objects[object];
  check_passive(node, bird, "a bird");
  check_meters(node, bird, 1);
  const double radius = radius_of(bird, bird.measure_factor);
  node.require(radius <= kWidestBird + Patch::kRounding, kPopulation, "object",
               fmt::format("{} reaches {:.1f} from its middle", in_quotes(bird.id), radius), "keep a bird within 20");
  Flock flock{node.id(),
              object,
              node.point("at"),
              node.point("radius"),
              node.whole("count"),
              node.number("altitude"),
              node.number("speed"),
              node.whole("seed"),
              node.number("flap_hz", 2),
              node.number("flap_deg", 12)};
  if (!scene.world) return flock;
  const Point before = flock.at - flock.radius;
  const Point beyond = scene.world->size - flock.at - flock.radius;
  node.require(std::min({before.x, before.y, beyond.x, beyond.y}) + Patch::kRounding >= radius + kFlocksBerth,
               ErrorCode::schema, "radius", "this flock would leave the world",
               fmt::format("keep its circuit {:.1f} inside the edges", radius + kFlocksBerth));
  return flock;
}

}  // namespace world_npc::dream
