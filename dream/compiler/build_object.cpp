#include <algorithm>
#include <array>
#include <utility>

#include <fmt/format.h>

#include "dream/compiler/assembly.h"
#include "dream/compiler/build.h"

namespace world_npc::dream {
namespace {

constexpr ErrorCode kSchema = ErrorCode::schema;
constexpr double kRounding = 1e-9;

struct MeasureKind {
  std::string_view name;
  std::string_view axis;  // Empty for any.
  double least_meters;
  double most_meters;
};

constexpr auto kMeasureKinds = std::to_array<MeasureKind>({
    {"car", "x", 2.5, 6},
    {"pickup", "x", 4, 6.8},
    {"truck", "x", 5.5, 12},
    {"bicycle", "x", 1.4, 2.4},
    {"skateboard", "x", 0.5, 1.2},
    {"bench", "x", 1.2, 2.8},
    {"table", "x", 1, 3},
    {"train", "x", 6, 20},
    {"bus", "x", 6, 18},
    {"tram", "x", 10, 35},
    {"boat", "x", 3, 12},
    {"food", "x", 0.1, 0.8},
    {"person", "y", 1.4, 2.2},
    {"tree", "y", 4, 30},
    {"building", "y", 3, 40},
    {"lamp", "y", 1, 15},
    {"plane", "z", 7, 24},
    {"custom", "", 0.05, 60},
});

const MeasureKind& measure_kind(std::string_view name) {
  return *std::ranges::find(kMeasureKinds, name, &MeasureKind::name);
}

std::vector<const Node*> at_most(std::size_t limit, const Node& object, std::string_view keyword) {
  std::vector<const Node*> nodes = object.all(keyword);
  if (nodes.size() > limit) {
    nodes[limit]->refuse({}, over_budget(limit, fmt::format("{}s in this object", keyword), "split the object"));
  }
  return nodes;
}

Body build_body(const Node& object) {
  const Node* node = object.child("body");
  if (node == nullptr) {
    object.refuse({},
                  {ErrorCode::compile, "this object has no body", "add body(interaction=solid,radius=10,height=10);"});
  }
  Body body{
      .radius = node->number("radius"), .height = node->number("height"), .friction = node->number("friction", 0.7)};
  if (node->text("interaction") == "knockable") body.interaction = Interaction::knockable;
  if (node->text("interaction") == "decor") body.interaction = Interaction::decor;
  body.clearance = node->number("clearance", body.radius);
  node->require(body.clearance >= body.radius, kSchema, "clearance", "the clearance is under the radius",
                "raise it to the radius or more");
  return body;
}

void add_measure(const Node& node, Vec3 size, Object& object) {
  const MeasureKind& kind = measure_kind(node.text("kind"));
  const std::string_view axis = node.text("axis");
  node.require(kind.axis.empty() || kind.axis == axis, kSchema, "axis",
               fmt::format("a {} is not measured along {}", kind.name, axis), fmt::format("use axis={}", kind.axis));
  object.measure = {node.string("kind"), node.number("meters")};
  const double extent = axis == "x" ? size.x : axis == "y" ? size.y : size.z;
  object.measure_factor = 10 * object.measure->meters / extent;
  node.require(object.measure_factor >= 0.05 - kRounding && object.measure_factor <= 4 + kRounding, kSchema, "meters",
               fmt::format("this would scale the object by {:.3g}, outside 0.05 to 4", object.measure_factor),
               "draw the parts nearer to 10 units a metre");
}

Contact build_contact(const Node& node, const Body& body) {
  node.require(body.interaction == Interaction::solid, kSchema, {}, "only a solid object has contacts",
               "make the body solid, or remove the contact");
  node.require(node.has("radius") != node.has("size"), kSchema, {}, "a contact is either round or a box",
               "give one of radius and size");
  node.require(node.has("size") || !node.has("heading_deg"), kSchema, "heading_deg", "a round contact has no heading",
               "remove heading_deg");
  node.require(node.number("height") > 0, kSchema, "height", "this contact has no height", "give it a height above 0");
  return {node.vec3("at"), node.number("height"), node.number("radius"), node.point("size"),
          radians(node.number("heading_deg"))};
}

Zone build_zone(const Node& node) {
  const Impact mode = build_impact(node);
  node.require(std::holds_alternative<Break>(mode), kSchema, "mode", "a zone can only break", "use mode=break(...)");
  return {node.id(), {node.vec3("at"), node.number("height"), node.number("radius")}, std::get<Break>(mode)};
}

void apply_rules(const Rules& rules, Object& object) {
  const auto rule = object.measure ? rules.find(object.measure->kind) : rules.end();
  if (rule == rules.end()) return;
  const Break* mode = std::get_if<Break>(&rule->second);
  if (mode == nullptr || object.zones.empty()) {
    object.impact = rule->second;
  } else {
    for (Zone& zone : object.zones) zone.mode = *mode;
  }
}

void check_impact(const Node& node, const Object& object, const Assembly& assembly) {
  const Node& blamed = node.child("impact") != nullptr ? *node.child("impact") : node;
  blamed.require(object.zones.empty(), kSchema, {}, "an object cannot have both an impact and zones",
                 "keep one of them");
  for (const std::string_view keyword : {"foundation", "rideable", "emit"}) {
    blamed.require(node.child(keyword) == nullptr, kSchema, {},
                   fmt::format("an object with an impact cannot have {}", keyword), "keep one of them");
  }
  if (!object.falls_whole()) {
    return blamed.require(object.body.interaction == Interaction::knockable, kSchema, {},
                          "only a knockable object bounces", "use body(interaction=knockable,...)");
  }
  blamed.require(object.body.interaction == Interaction::solid, kSchema, {}, "only a solid object breaks or topples",
                 "use body(interaction=solid,...)");
  const auto& contacts = object.contacts;
  blamed.require(contacts.empty() || (contacts.size() == 1 && contacts[0].radius > 0 && contacts[0].at == Vec3()),
                 kSchema, {}, "what breaks or topples can have only one round contact, at [0,0,0]",
                 "remove the other contacts, or use zones");
  const Node* sway = std::holds_alternative<Topple>(*object.impact) ? nullptr : assembly.swaying_part;
  for (const Node* moving : {assembly.moving_joint, assembly.moving_part, sway}) {
    if (moving != nullptr)
      moving->refuse("motion", {kSchema, "what breaks or topples cannot be animated", "remove the motion"});
  }
}

std::vector<Piece> choose_pieces(const Node& node, const Object& object, const Assembly& assembly) {
  std::vector<Piece> pieces = assembly.pieces;
  if (!object.zones.empty()) {
    node.require(object.body.interaction == Interaction::solid, kSchema, {}, "only a solid object has zones",
                 "use body(interaction=solid,...)");
    const std::size_t outside = std::erase_if(pieces, [](const Piece& piece) { return !piece.zone; });
    node.require(outside > 0, kSchema, {}, "every part of this object is in a zone",
                 "leave a part standing, or use impact");
  } else if (!object.falls_whole()) {
    if (assembly.fragment == nullptr) return {};
    assembly.fragment->refuse({}, {kSchema, "a fragment needs an object that breaks, topples or has zones",
                                   "add an impact, or make this a group"});
  } else if (std::holds_alternative<Topple>(*object.impact)) {
    if (assembly.fragment == nullptr) return {{assembly.bounds}};
    node.require(pieces.size() == 1, kSchema, {}, "what topples falls in one piece",
                 "put every part in one fragment, or use none");
  }
  node.require(pieces.size() <= kMaxPieces, kSchema, {},
               fmt::format("this object breaks into more than {} pieces", kMaxPieces),
               "join parts with fragment name(){...}");
  return pieces;
}

}  // namespace

Impact build_impact(const Node& node) {
  const Datum& mode = *node.find("mode");
  if (mode.word == "bounce") return Bounce{mode.number("restitution"), mode.number("lift")};
  if (mode.word == "topple") {
    node.require(mode.number("lifetime") + kRounding >= mode.number("duration") + 0.8, kSchema, "mode",
                 "the lifetime is too short for the fall", "make it at least duration + 0.8");
    return Topple{mode.number("speed"), mode.number("duration"), mode.number("lifetime")};
  }
  Break result{mode.number("speed"), mode.number("scatter"), mode.number("lift"), mode.number("spin"),
               mode.number("lifetime")};
  if (mode.text("pattern") == "splinter") result.pattern = BreakPattern::splinter;
  if (mode.text("pattern") == "crumble") result.pattern = BreakPattern::crumble;
  return result;
}

Object build_object(const Node& node, const Rules& rules) {
  Object object{.id = node.id(), .label = node.string("label"), .body = build_body(node)};
  Assembly assembly = assemble(node);
  object.has_foundation = node.child("foundation") != nullptr;
  object.is_rideable = node.child("rideable") != nullptr;
  object.emits = node.child("emit") != nullptr;
  object.has_lamp = node.child("lamp") != nullptr;
  object.has_interior = node.child("interior") != nullptr;
  object.has_animated_joints = assembly.moving_joint != nullptr;
  object.sways = assembly.swaying_part != nullptr;
  if (const Node* rideable = node.child("rideable")) object.control = rideable->text("control");
  if (const Node* measure = node.child("measure")) add_measure(*measure, assembly.bounds.size(), object);
  for (const Node* contact : at_most(object.has_interior ? 32 : 8, node, "contact")) {
    object.contacts.push_back(build_contact(*contact, object.body));
  }
  for (const Node* seat : at_most(4, node, "seat")) {
    object.seats.push_back(
        {seat->id(), seat->vec3("at"), seat->point("approach"), radians(seat->number("heading_deg"))});
  }
  for (const Node* zone : at_most(4, node, "zone")) object.zones.push_back(build_zone(*zone));
  if (const Node* impact = node.child("impact")) object.impact = build_impact(*impact);
  apply_rules(rules, object);
  if (object.impact) check_impact(node, object, assembly);
  object.pieces = choose_pieces(node, object, assembly);
  object.parts = std::move(assembly.parts);
  return object;
}

void check_meters(const Node& node, const Object& object, double scale) {
  if (!object.measure) return;
  const MeasureKind& kind = measure_kind(object.measure->kind);
  const double meters = object.measure->meters * scale;
  if (meters >= kind.least_meters - kRounding && meters <= kind.most_meters + kRounding) return;
  node.refuse(
      node.has("scale") ? "scale" : "",
      {kSchema, fmt::format("{} would be a {} of {:.4g} m", in_quotes(object.id), kind.name, meters),
       fmt::format("keep meters times scale from {} to {}, or use kind=custom", kind.least_meters, kind.most_meters)});
}

}  // namespace world_npc::dream
