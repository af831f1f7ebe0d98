#include "service/wire/crowds.h"

#include <array>

#include "dream/crowds/slots.h"
#include "service/wire/scenes.h"

namespace world_npc::wire {
namespace {

JsonWriter& write_object_fields(JsonWriter& out, const dream::Object& object, Point at) {
  return out.field("object", object.id)
      .field("label", object.label)
      .field("x", rounded(at.x))
      .field("y", rounded(at.y));
}

JsonWriter& write_placement_fields(JsonWriter& out, const dream::Scene& scene, const dream::Placement& placement) {
  const dream::Object& object = scene.objects[placement.object];
  write_object_fields(out.field("placementId", placement.id), object, placement.at);
  return out.field("heading", rounded(placement.heading)).field("radius", rounded(radius_of(object, placement.scale)));
}

}  // namespace

void write_crowd_fields(JsonWriter& out, const dream::Scene& scene) {
  out.key("instances").begin_array();
  for (const dream::Furnishing& rule : scene.crowd.furnishings) {
    for (const dream::Placement& instance : std::span(scene.placements).subspan(rule.first, rule.count)) {
      write_placement_fields(out.begin_object(), scene, instance);
      out.field("role", std::array{"prop", "npc", "controllable", "ambient"}[index(instance.role)]);
      out.field_or_null("pose", rule.rests ? "rest" : "").field_or_null("paving", rule.paving).end_object();
    }
  }
  out.end_array().key("parked").begin_array();
  for (const std::size_t vehicle : scene.crowd.parked)
    write_placement_fields(out.begin_object(), scene, scene.placements[vehicle]).end_object();
  out.end_array().key("flocks").begin_array();
  for (const dream::Flock& flock : scene.crowd.flocks) {
    write_object_fields(out.begin_object().field("flockId", flock.id), scene.objects[flock.object], flock.at);
    out.field("radius", flock.radius).field("count", flock.count).field("altitude", flock.altitude);
    out.field("speed", flock.speed).field("seed", flock.seed);
    out.field("flapHz", flock.flap_hz).field("flapDeg", flock.flap_deg).end_object();
  }
  out.end_array();
}

}  // namespace world_npc::wire
