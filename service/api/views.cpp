#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/wire/town.h"

// Each copies what it needs under the lock, and writes the JSON after it.
namespace world_npc::api {
namespace {

constexpr std::int64_t kMaxPage = 1000;

struct OneNpc {
  std::shared_ptr<const Town> town;
  executor::View view;
  std::string fallback_reason;
};

Answer<OneNpc> look_at(Runtime& runtime, std::string_view npc_id) {
  const auto locked = runtime.lock();
  const executor::World& world = *locked->world;
  if (const auto member = world.town()->member_ids.find(npc_id)) return OneNpc{world.town(), world.view(*member)};
  return world.find_npc(npc_id).map(
      [&](NpcId npc) { return OneNpc{world.town(), world.view(npc), std::string(world.fallback_reason(npc))}; });
}

Answer<std::unique_ptr<runtime::Published>> take_snapshot(Runtime& runtime, const Call& call) {
  const auto locked = runtime.lock();
  return visible_map(*locked->world, call).map([&](MapId map) {
    const auto sight =
        call.caller.role == auth::Role::resident ? locked->presences.sight_of(call.caller.subject) : std::nullopt;
    return std::make_unique<runtime::Published>(
        sight ? locked->surroundings.snapshot(map, *sight) : locked->world->snapshot(map), locked->setup.encode);
  });
}

Answer<> get_world(Runtime& runtime, Call& call) {
  call.respond(Reply::json(wire::to_json(*runtime.town(), call.world_id)));
  return {};
}

Answer<> get_snapshot(Runtime& runtime, Call& call) {
  return take_snapshot(runtime, call).map([&](const auto& snapshot) { call.respond(Reply::json(snapshot->json())); });
}

Answer<> get_npcs(Runtime& runtime, Call& call) {
  const auto limit = query_integer(call, "limit", 1, kMaxPage, 100);
  const auto cursor = query_integer(call, "cursor", 0, INT32_MAX, 0);
  WORLD_NPC_TRY(limit);
  WORLD_NPC_TRY(cursor);
  std::shared_ptr<const Town> town;
  std::vector<executor::View> views;
  auto next = static_cast<std::size_t>(*cursor);
  {
    const auto locked = runtime.lock();
    town = locked->world->town();
    for (; next < town->npcs.size() && std::ssize(views) < *limit; ++next) {
      if (!town->npcs[next].is_removed) views.push_back(locked->world->view(id_at<NpcId>(next)));
    }
  }
  JsonWriter out;
  out.begin_object().key("npcs").begin_array();
  for (const executor::View& view : views) wire::write_view(out, *town, view);
  out.end_array().field("total", town->npc_count()).key("next");
  next < town->npcs.size() ? out.value(next) : out.null();
  call.respond(Reply::json(out.end_object().take()));
  return {};
}

Answer<> get_npc(Runtime& runtime, Call& call) {
  return look_at(runtime, call.params[0]).map([&](const OneNpc& npc) {
    JsonWriter out;
    wire::write_view(out, *npc.town, npc.view);
    call.respond(Reply::json(out.take()));
  });
}

Answer<> get_plan(Runtime& runtime, Call& call) {
  const auto npc = look_at(runtime, call.params[0]);
  WORLD_NPC_TRY(npc);
  if (is_member(npc->view.npc)) return refuse(refused::kConflict, "one of a crowd has no plan");
  if (!npc->view.present) return refuse(refused::kConflict, "the NPC is away, and has no plan");
  JsonWriter out;
  wire::write_plan_fields(out.begin_object(), *npc->town, npc->view.npc, *npc->view.plan);
  call.respond(Reply::json(out.field_or_null("fallbackReason", npc->fallback_reason).end_object().take()));
  return {};
}

Answer<> get_notices(Runtime& runtime, Call& call) {
  const std::vector<Notice> notices = runtime.lock()->world->notices();
  JsonWriter out;
  out.begin_object().key("notices").begin_array();
  for (const Notice& notice : notices) {
    out.begin_object().field("noticeId", notice.id).field("text", notice.text).array_field("tags", notice.tags);
    out.field_or_null("until", notice.until ? wire::format_reading(*notice.until) : "");
    out.field_or_null("mapId", notice.map_id).array_field("closes", notice.closes).end_object();
  }
  call.respond(Reply::json(out.end_array().end_object().take()));
  return {};
}

}  // namespace

Routes view_routes() {
  return {
      {"GET", "/world-npcs/world", Access::backend, get_world},
      {"GET", "/world-npcs/maps/{mapId}/snapshot", Access::resident, get_snapshot},
      {"GET", "/world-npcs/npcs", Access::backend, get_npcs},
      {"GET", "/world-npcs/npcs/{id}", Access::backend, get_npc},
      {"GET", "/world-npcs/npcs/{id}/plan", Access::backend, get_plan},
      {"GET", "/world-npcs/notices", Access::backend, get_notices},
  };
}

}  // namespace world_npc::api
