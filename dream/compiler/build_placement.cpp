#include <algorithm>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "dream/compiler/build.h"
#include "dream/compiler/crowd_fields.h"
#include "dream/compiler/schema.h"

namespace world_npc::dream {
namespace {

constexpr ErrorCode kSchema = ErrorCode::schema;

bool is_on_foot(const Route& route) { return route.kind == "ambient" || route.kind == "walk"; }

void check_route_kind(const Node& node, const Route& route) {
  node.require(is_on_foot(route) || route.speed >= 12, kSchema, "speed",
               fmt::format("this is too slow for kind={}", route.kind), "use 12 or more, or kind=walk");
  node.require(route.kind != "air" || node.has("altitude"), kSchema, "altitude", "an air route needs an altitude",
               "add one from 60 to 300");
  for (const auto& [field, kinds] :
       {std::pair{"altitude", "air ambient"}, {"width", "path"}, {"surface", "path"}, {"gauge", "rail tram"}}) {
    node.require(!node.has(field) || has_word(kinds, route.kind), kSchema, field,
                 fmt::format("kind={} takes no {}", route.kind, field), "remove the field");
  }
  const auto stops = node.all("stop");
  if (stops.empty()) return;
  stops[0]->require(has_word("street tram rail walk", route.kind), kSchema, {},
                    fmt::format("kind={} has no stops", route.kind), "use a point, or kind=walk, street, tram or rail");
  node.require(stops.size() <= 16, kSchema, {}, "a route has at most 16 stops", "make some of them points");
}

Role role_of(const Node& node, const Object& object) {
  const std::string_view role = node.text("role");
  if (role == "controllable" || (role.empty() && !object.control.empty())) return Role::controllable;
  if (role == "npc" || (role.empty() && node.has("route"))) return Role::npc;
  return role == "ambient" ? Role::ambient : Role::prop;
}

void check_fields(const Node& node, Role role) {
  const auto require = [&](bool holds, std::string_view field, std::string_view needs) {
    node.require(holds || !node.has(field), ErrorCode::placement, field,
                 fmt::format("{} goes only with {}", field, needs), fmt::format("remove {}", field));
  };
  const bool is_routed = node.has("route");
  node.require(node.has("at") != is_routed, ErrorCode::placement, {}, "a placement is either at a point or on a route",
               "give one of at and route");
  require(is_routed, "offset", "a route");
  require(is_routed, "phase_s", "a route");
  require(!is_routed, "heading_deg", "at: a route sets the heading");
  require(role == Role::prop, "pose", "role=prop");
  require(role == Role::ambient, "motion", "role=ambient");
  require(role == Role::controllable, "parked", "role=controllable");
  for (const std::string_view field : {"pose", "motion", "parked"}) {
    if (field != "parked" || node.flag(field))
      require(!is_routed && !node.has("behavior"), field, "at, and no behavior");
  }
}

void check_npc(const Node& node, const Object& object, const Route* route, const Behavior* behavior) {
  const auto require = [&](bool holds, std::string_view message, std::string_view hint) {
    node.require(holds, ErrorCode::agent, {}, message, hint);
  };
  require(route != nullptr || behavior != nullptr, "this NPC has nothing to do", "give it a route or a behavior");
  if (route == nullptr && behavior != nullptr) {
    for (const State& state : behavior->states) {
      require(state.action != StateAction::patrol,
              fmt::format("the state {} patrols, and this NPC has no route", in_quotes(state.id)),
              "use route instead of at");
    }
  }
  require(object.body.interaction != Interaction::knockable, "an NPC cannot be knockable",
          "make its body decor or solid");
  require(!object.has_foundation && !object.impact && object.zones.empty(),
          "an NPC cannot have a foundation, an impact or zones", "place an object without them");
  const std::string_view kind = route != nullptr ? std::string_view(route->kind) : "";
  require(object.contacts.empty() || has_word("street tram rail", kind),
          "an NPC has contacts only on a street, tram or rail route", "remove the object's contacts");
  for (const auto& [craft, medium] : {std::pair{"boat", "water"}, {"plane", "air"}}) {
    const bool is_craft = object.control == craft || (object.measure && object.measure->kind == craft);
    require(!is_craft || kind == medium, fmt::format("a {} NPC needs a route of kind={}", craft, medium),
            "put it on one");
  }
}

void check_role(const Node& node, const Placement& placement, const Scene& scene) {
  const Object& object = scene.objects[placement.object];
  const Route* route = placement.route ? &scene.routes[*placement.route] : nullptr;
  const Behavior* behavior = placement.behavior ? &scene.behaviors[*placement.behavior] : nullptr;
  node.require(behavior == nullptr || placement.role == Role::npc, ErrorCode::agent, "behavior",
               "only an NPC has a behavior", "add role=npc");
  node.require(route == nullptr || placement.role != Role::prop, ErrorCode::agent, "route",
               "a prop cannot follow a route", "use role=npc, or at");
  node.require(placement.role != Role::controllable || !object.control.empty(), ErrorCode::agent, "role",
               "this object cannot be controlled", "give it rideable(control=...)");
  if (placement.role == Role::npc) check_npc(node, object, route, behavior);
  if (route == nullptr) return;
  node.require(!object.impact, kSchema, "route", "an object with an impact cannot follow a route", "use at");
  const bool on_foot = is_on_foot(*route);
  node.require(object.body.interaction == (on_foot ? Interaction::decor : Interaction::solid), kSchema, "route",
               fmt::format("a route of kind={} takes {} bodies", route->kind, on_foot ? "decor" : "solid"),
               "change the body's interaction or the route's kind");
}

// One of the limits on what a world holds.
struct Allowance {
  std::size_t limit;
  std::string_view what;
  std::string_view hint = "remove some";
  std::size_t used = 0;

  void spend(const Node& node, std::size_t amount = 1) {
    used += amount;
    if (used > limit)
      node.refuse({}, {kSchema, fmt::format("a world holds at most {} {}", limit, what), std::string(hint)});
  }
};

Collider place_contact(const Contact& contact, const Placement& placement, std::size_t index) {
  return {.placement = index,
          .center = to_world(placement, contact.at),
          .radius = contact.radius * placement.scale,
          .size = contact.size * placement.scale,
          .heading = placement.heading + contact.heading,
          .bottom = contact.at.y * placement.scale,
          .top = (contact.at.y + contact.height) * placement.scale};
}

}  // namespace

Route build_route(const Node& node) {
  Route route{node.id(),
              node.string("kind"),
              node.text("mode") == "loop",
              node.number("speed"),
              node.number("wait_s"),
              node.number("altitude")};
  check_route_kind(node, route);
  const std::size_t count = node.children.size();
  node.require(count >= (route.loops ? 3 : 2) && count <= 64, kSchema, {},
               fmt::format("this route has {} points", count), "a shuttle takes 2 to 64, and a loop 3 to 64");
  for (const Node& point : node.children) route.points.push_back({point.point("at"), point.number("wait_s")});
  double length = 0;
  for (std::size_t i = 1; i < count + (route.loops ? 1 : 0); ++i) {
    const double step = distance(route.points[i - 1].at, route.points[i % count].at);
    node.children[std::min(i, count - 1)].require(step >= 8 - 1e-9, kSchema, "at",
                                                  "this point is too near its neighbour",
                                                  "keep points at least 8 apart; a loop closes itself");
    length += step;
  }
  node.require(length <= 12000, kSchema, {}, fmt::format("this route is {:.0f} long", length), "keep it within 12000");
  return route;
}

Placement build_placement(const Node& node, std::size_t object_index, const Scene& scene) {
  const Object& object = scene.objects[object_index];
  Placement placement{.id = node.id(),
                      .role = role_of(node, object),
                      .object = object_index,
                      .route = index_of(scene.routes, node.text("route")),
                      .behavior = index_of(scene.behaviors, node.text("behavior")),
                      .at = node.point("at"),
                      .heading = radians(node.number("heading_deg")),
                      .scale = node.number("scale", 1) * object.measure_factor,
                      .offset = node.number("offset"),
                      .phase_s = node.number("phase_s")};
  check_fields(node, placement.role);
  check_role(node, placement, scene);
  check_crowd_fields(node, placement, object);
  check_meters(node, object, node.number("scale", 1));
  node.require(!object.sways || !object.falls_whole() || (scene.world && scene.world->damage_pool), kSchema, {},
               "what topples can sway only in a pooled world", "use world(...,damage_pool=true), or remove the sway");
  return placement;
}

void check_world_budgets(const Scene& scene, std::span<const Node* const> nodes) {
  constexpr std::string_view kPoolHint = "remove some, or use world(...,damage_pool=true)";
  Allowance npcs{32, "NPCs"};
  Allowance members{192, "members of a crowd"};
  Allowance parked{256, "parked vehicles"};
  Allowance movers{24, "routed or unparked controllable placements"};
  Allowance rigs{23, "placements with animated joints", "remove some, or give props pose=rest"};
  Allowance reactive{24, "placements with an impact or zones", kPoolHint};
  Allowance pieces{128, "potential pieces", kPoolHint};
  Allowance templates{128, "different pooled objects"};
  std::set<std::size_t> pooled;
  // A file with no world may be meant for one with a pool.
  const bool has_pool = !scene.world || scene.world->damage_pool;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Node& node = *nodes[i];
    const Placement& placement = scene.placements[i];
    const Object& object = scene.objects[placement.object];
    const bool is_parked = node.flag("parked") || (node.keyword() == "furnish" && placement.role == Role::controllable);
    const bool is_dormant = is_parked || node.has("pose") || placement.role == Role::ambient;
    if (placement.role == Role::npc) npcs.spend(node);
    if (placement.role == Role::ambient) members.spend(node);
    if (is_parked) parked.spend(node);
    if (placement.route || (placement.role == Role::controllable && !is_dormant)) movers.spend(node);
    if (object.has_animated_joints && !is_dormant) rigs.spend(node);
    if (has_pool && object.falls_whole() && placement.role == Role::prop) {
      if (pooled.insert(placement.object).second) templates.spend(node);
    } else if (object.impact || !object.zones.empty()) {
      reactive.spend(node);
      pieces.spend(node, object.pieces.size());
    }
  }
}

std::vector<Collider> build_colliders(const Scene& scene) {
  std::vector<Collider> colliders;
  for (std::size_t i = 0; i < scene.placements.size(); ++i) {
    const Placement& placement = scene.placements[i];
    const Object& object = scene.objects[placement.object];
    if (placement.role != Role::prop || object.body.interaction != Interaction::solid) continue;
    if (object.contacts.empty())
      colliders.push_back(place_contact({{}, object.body.height, object.body.radius}, placement, i));
    for (const Contact& contact : object.contacts) colliders.push_back(place_contact(contact, placement, i));
    for (std::size_t zone = 0; zone < object.zones.size(); ++zone) {
      colliders.emplace_back(place_contact(object.zones[zone].contact, placement, i)).zone = zone;
    }
  }
  return colliders;
}

}  // namespace world_npc::dream
