#include "service/wire/scenes.h"

#include "base/overloaded.h"
#include "dream/collider.h"
#include "dream/commerce/party.h"
#include "service/wire/commerce.h"
#include "service/wire/crowds.h"

namespace world_npc::wire {
namespace {

using dream::Scene;
using executor::SceneNews;

JsonWriter& write_triple(JsonWriter& out, double a, double b, double c) {
  return out.begin_array().value(rounded(a)).value(rounded(b)).value(rounded(c)).end_array();
}

JsonWriter& write_place(JsonWriter& out, Point at) { return out.field("x", rounded(at.x)).field("y", rounded(at.y)); }

JsonWriter& write_names(JsonWriter& out, const Scene& scene, const dream::Collider& collider) {
  return out.field("placementId", scene.placements[collider.placement].id)
      .field_or_null("zone", zone_id(scene, collider));
}

JsonWriter& write_prop_fields(JsonWriter& out, const Scene& scene, const dream::Collider& collider) {
  const bool breaks = std::holds_alternative<dream::Break>(*frailty_of(scene, collider));
  write_names(out, scene, collider).field("mode", breaks ? "break" : "topple");
  return write_place(out, collider.center).field("radius", rounded(collider.radius));
}

JsonWriter& write_shard_fields(JsonWriter& out, std::size_t index, const dream::Shard& shard) {
  const dream::Frame& frame = shard.frame;
  write_place(out.field("index", index), {frame.origin.x, frame.origin.z}).field("z", rounded(frame.origin.y));
  out.field("velocity", rounded(shard.velocity)).field("up", rounded(shard.up));
  write_triple(out.key("spin"), shard.spin.x, shard.spin.y, shard.spin.z);
  write_triple(out.key("size"), shard.size.x, shard.size.y, shard.size.z).key("axes").begin_array();
  for (const dream::Vec3 axis : frame.axes) write_triple(out, axis.x, axis.z, axis.y);
  return out.end_array();
}

JsonWriter& write_ball_fields(JsonWriter& out, const Scene& scene, const dream::Ball& ball) {
  write_place(out, ball.at).field("z", rounded(ball.height)).field("radius", rounded(radius_of(scene, ball)));
  return out.field("velocity", rounded(ball.velocity)).field("up", rounded(ball.up));
}

void write_hit_fields(JsonWriter& out, const Scene& scene, const dream::Blow& blow) {
  const dream::Collider& collider = scene.colliders[blow.collider];
  write_prop_fields(out, scene, collider).field("direction", rounded(blow.direction));
  out.field("lifetimeMs", dream::to_millis(lifetime_s(scene, blow)));
  const dream::Impact impact = *frailty_of(scene, collider);
  if (const auto* mode = std::get_if<dream::Break>(&impact)) {
    out.field("pattern", std::array{"scatter", "splinter", "crumble"}[index(mode->pattern)]);
  } else {
    const dream::Fall fall = fall_of(scene, blow);
    out.field("hinge", rounded(fall.hinge)).field("angle", rounded(fall.angle));
    out.field("durationMs", dream::to_millis(fall.duration_s));
  }
  out.key("pieces").begin_array();
  for (std::size_t index = 0; const dream::Shard& shard : debris_at(scene, blow, blow.at))
    write_shard_fields(out.begin_object(), index++, shard).end_object();
  out.end_array();
}

void write_hit_fields(JsonWriter& out, const Scene& scene, const dream::Ball& ball) {
  out.field("placementId", scene.placements[ball.placement].id).key("zone").null().field("mode", "bounce");
  write_place(out, ball.at).field("radius", rounded(radius_of(scene, ball)));
  write_ball_fields(out.key("pieces").begin_array().begin_object().field("index", 0), scene, ball)
      .end_object()
      .end_array();
}

void write_hit_fields(JsonWriter& out, const Scene& scene, const dream::Hit& hit) {
  std::visit([&](const auto& what) { write_hit_fields(out, scene, what); }, hit);
}

}  // namespace

std::string_view event_type(const SceneNews& news) {
  return std::array{"scene_hit", "scene_mended", "scene_ball_rested", "market_changed",
                    "scene_reset"}[news.what.index()];
}

void write_news_fields(JsonWriter& out, const Scene& scene, const SceneNews& news) {
  std::visit(Overloaded{[&](const dream::Hit& hit) { write_hit_fields(out, scene, hit); },
                        [&](SceneNews::Mended mended) { write_names(out, scene, scene.colliders[mended.collider]); },
                        [&](const SceneNews::Rested& rested) {
                          write_place(out.field("placementId", scene.placements[rested.ball.placement].id),
                                      rested.ball.at);
                        },
                        [&](const executor::Stall& stall) {
                          write_stall_fields(out.field("marketId", scene.economy->markets[stall.market].id), stall);
                        },
                        [](SceneNews::Reset /*reset*/) {}},
             news.what);
}

std::string to_json(const Scene* scene, const dream::Driven& driven) {
  JsonWriter out;
  out.begin_object().key("hits").begin_array();
  for (const dream::Hit& hit : driven.hits) {
    write_hit_fields(out.begin_object(), *scene, hit);
    out.end_object();
  }
  return out.end_array().field("velocity", rounded(driven.velocity)).end_object().take();
}

void write_scene_fields(JsonWriter& out, const executor::SceneView& view) {
  out.key("damage").begin_array();
  for (const dream::Blow& blow : view.damage) {
    write_prop_fields(out.begin_object(), *view.scene, view.scene->colliders[blow.collider]);
    out.field("brokenAt", view.epoch + blow.at).end_object();
  }
  out.end_array().key("debris").begin_array();
  for (const dream::Blow& blow : view.fresh_blows) {
    for (std::size_t index = 0; const dream::Shard& shard : debris_at(*view.scene, blow, view.now)) {
      write_names(out.begin_object(), *view.scene, view.scene->colliders[blow.collider]);
      write_shard_fields(out, index++, shard).field("scale", rounded(shard.frame.scale));
      out.field("settled", shard.is_settled).end_object();
    }
  }
  out.end_array().key("balls").begin_array();
  for (const dream::Ball& ball : view.balls) {
    out.begin_object().field("placementId", view.scene->placements[ball.placement].id);
    write_ball_fields(out, *view.scene, ball).field("moving", ball.is_moving()).end_object();
  }
  out.end_array().key("markets").begin_object();
  for (const executor::Stall& stall : view.stalls) write_market(out, *view.scene, stall).end_object();
  out.end_object();
}

void write_layout_fields(JsonWriter& out, const Scene* scene) {
  static const Scene empty;
  const Scene& shown = scene != nullptr ? *scene : empty;
  out.key("props").begin_array();
  for (const dream::Collider& collider : shown.colliders) {
    if (!frailty_of(shown, collider)) continue;
    write_prop_fields(out.begin_object(), shown, collider);
    out.field("label", shown.objects[shown.placements[collider.placement].object].label).end_object();
  }
  write_catalog_fields(out.end_array(), shown.economy.value_or(dream::Economy{}));
  write_crowd_fields(out, shown);
}

}  // namespace world_npc::wire
