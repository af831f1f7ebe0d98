#include <fmt/format.h>

#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/api/writes.h"
#include "service/wire/commerce.h"
#include "service/wire/holdings.h"
#include "service/wire/scenes.h"

namespace world_npc::api {
namespace {

using runtime::Receipts;

constexpr double kMaxMovePx = 25'000;  // More than the diagonal of the largest world.
constexpr double kMaxSpeed = 100'000;
constexpr double kMaxVehiclePx = 256;

Answer<executor::Drive> read_drive(const Call& call, Input& in) {
  in.require({"from", "to", "velocity"});
  executor::Drive drive{call.params[0], in.point("from").value_or(Point{}), in.point("to").value_or(Point{}),
                        in.point("velocity").value_or(Point{})};
  drive.radius = in.number("radius", 0.5, kMaxVehiclePx).value_or(drive.radius);
  drive.height = in.number("height", 0, kMaxVehiclePx).value_or(drive.height);
  if (distance(drive.from, drive.to) > kMaxMovePx) in.reject(fmt::format("a move is {} pixels at most", kMaxMovePx));
  if (distance({}, drive.velocity) > kMaxSpeed)
    in.reject(fmt::format("a speed is {} pixels a second at most", kMaxSpeed));
  return in.check().map([&] { return std::move(drive); });
}

Answer<> drive(LockedWorld& locked, const executor::Drive& command, const Receipts::Key& key,
               const runtime::Respond& respond) {
  return locked.outbox.may_write()
      .and_then([&] { return locked.world.apply(command); })
      .map([&](const dream::Driven& driven) {
        const auto& scenes = locked.world->town()->scenes;
        const auto scene = scenes.find(*locked.world->find_map(command.map_id));
        runtime::Answered answer{wire::to_json(scene != scenes.end() ? scene->second.get() : nullptr, driven)};
        if (!driven.hits.empty() || !key.request_id.empty())
          return locked.receipts.commit(key, std::move(answer), respond);
        // Most moves hit nothing, and those cost no write.
        locked.outbox.after_events([respond, answer = std::move(answer)] { respond(answer); });
      });
}

struct SceneNow {
  std::shared_ptr<const Town> town;  // Keeps the view's scene alive.
  std::uint64_t seq = 0;
  executor::SceneView view;
  WorldTime at = 0;
};

Answer<SceneNow> look_at_scene(Runtime& runtime, const Call& call) {
  const auto locked = runtime.lock();
  const executor::World& world = *locked->world;
  return visible_map(world, call).map([&](MapId map) {
    return SceneNow{world.town(), world.seq(), world.scene(map), world.now()};
  });
}

Answer<> post_drive(Runtime& runtime, Call& call) {
  Input in(call.body);
  const auto key = receipt_key(call, "", "drive\n" + call.params[0]);
  const auto command = read_drive(call, in);
  WORLD_NPC_TRY(command);
  WORLD_NPC_TRY(key);
  const auto locked = runtime.lock();
  locked->receipts.once(*key, responder(call),
                        [&locked = *locked, key = *key, command = *command](const auto& respond) {
                          if (const auto driven = drive(locked, command, key, respond); !driven)
                            respond(fail(driven.error()));
                        });
  return {};
}

Answer<> get_scene(Runtime& runtime, Call& call) {
  const auto has_layout = query_switch(call, "layout");
  WORLD_NPC_TRY(has_layout);
  return look_at_scene(runtime, call).map([&](const SceneNow& scene) {
    JsonWriter out;
    out.begin_object().field("mapId", call.params[0]).field("seq", scene.seq).field("at", scene.at);
    wire::write_scene_fields(out, scene.view);
    if (*has_layout) wire::write_layout_fields(out, scene.view.scene);
    call.respond(Reply::json(out.end_object().take()));
  });
}

Answer<> post_reset(Runtime& runtime, Call& call) {
  Input in(call.body);
  const auto user_id = acting_resident(call, in.id("userId"));
  WORLD_NPC_TRY(in.check());
  WORLD_NPC_TRY(user_id);
  const auto apply = [map_id = call.params[0], user_id = *user_id](LockedWorld& locked) -> Answer<std::string> {
    const auto spawn = locked.world.apply(executor::Respawn{map_id, user_id});
    WORLD_NPC_TRY(spawn);
    if (*spawn) WORLD_NPC_TRY(locked.presences.place_in_a_write({user_id, map_id, **spawn}));
    JsonWriter out;
    out.begin_object().key("spawn");
    *spawn ? out.value(**spawn) : out.null();
    return out.end_object().take();
  };
  return write_once(runtime, call, *user_id, "reset", {apply});
}

Answer<> post_start_over(Runtime& runtime, Call& call) {
  const auto town = std::make_shared<std::shared_ptr<const Town>>();
  const auto apply = [town, map_id = call.params[0]](LockedWorld& locked) {
    return locked.world.apply(executor::StartOver{map_id}).map([&] {
      *town = locked.world->town();
      locked.residents.read_again();
      return std::string(R"({"ok":true})");
    });
  };
  const auto forget_in_store = [town, map_id = call.params[0]](storage::Tables& tables) {
    for (const std::string_view kind : executor::kKindsThatStartOver) {
      for (const Record& record : tables.records_of_kind(kind)) {
        const Record after = executor::after_start_over(record, **town, *(*town)->graph.map_ids().find(map_id));
        if (after != record) tables.put_record(after);
      }
    }
  };
  return write_once(runtime, call, "", "start-over\n" + call.params[0], {apply, forget_in_store});
}

Answer<> post_commerce(Runtime& runtime, Call& call) {
  const auto user_id = acting_resident(call, call.params[0]);
  WORLD_NPC_TRY(user_id);
  Input in(call.body);
  in.require({"action"});
  const executor::Trade command{
      *user_id,        in.word<dream::Deal>("action", dream::kDealNames).value_or(dream::Deal::cancel),
      in.id("market"), in.id("good"),
      in.id("task"),   in.id("npcId")};
  if (command.action == dream::Deal::buy || command.action == dream::Deal::sell) in.require({"good"});
  WORLD_NPC_TRY(in.check());
  const bool is_throttled =
      call.caller.role == auth::Role::resident || runtime.setup().settings.interact_cooldown_ms > 0;
  const auto apply = [command, is_throttled](LockedWorld& locked) {
    return (is_throttled ? locked.trades.pass(command.user_id, locked.time.real_ms()) : Answer<>())
        .and_then([&] { return locked.world.apply(command); })
        .map([&] { return wire::account_json(locked.world->holdings(command.user_id)); });
  };
  return write_once(runtime, call, *user_id, "commerce", {apply});
}

Answer<> get_economy(Runtime& runtime, Call& call) {
  const auto locked = runtime.lock();
  respond_once_stored(*locked, call.respond, [&world = *locked->world, map_id = call.params[0]] {
    const auto map = world.find_map(map_id);
    return map ? Reply::json(wire::to_json(world.economy(*map))) : Reply::refused(map.error());
  });
  return {};
}

}  // namespace

Routes scene_routes() {
  return {
      {"POST", "/world-npcs/maps/{mapId}/drive", Access::backend, post_drive},
      {"GET", "/world-npcs/maps/{mapId}/scene", Access::resident, get_scene},
      {"POST", "/world-npcs/maps/{mapId}/reset", Access::backend, post_reset},
      {"POST", "/world-npcs/maps/{mapId}/start-over", Access::backend, post_start_over},
      {"POST", "/world-npcs/residents/{userId}/commerce", Access::resident, post_commerce},
      {"GET", "/world-npcs/maps/{mapId}/economy", Access::backend, get_economy},
  };
}

}  // namespace world_npc::api
