#include <fmt/format.h>

#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/api/writes.h"
#include "service/runtime/runtime.h"
#include "service/wire/commerce.h"
#include "service/wire/holdings.h"
#include "service/wire/scenes.h"

namespace world_npc::api {
namespace {

using runtime::Engine;
using runtime::Receipts;
using wire::Reply;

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

Answer<> drive(Runtime& runtime, const executor::Drive& command, const Receipts::Key& key,
               const wire::Respond& respond) {
  Engine& engine = runtime.engine;
  return engine.may_write().and_then([&] { return engine.apply(command); }).map([&](const dream::Driven& driven) {
    const auto& scenes = engine.world().town()->scenes;
    const auto scene = scenes.find(*engine.world().find_map(command.map_id));
    Reply reply = Reply::json(wire::to_json(scene != scenes.end() ? scene->second.get() : nullptr, driven));
    if (!driven.hits.empty() || !key.request_id.empty()) return runtime.receipts.commit(key, std::move(reply), respond);
    // Most moves hit nothing, and those cost no write.
    engine.outbox().after_events([respond, reply = std::move(reply)] { respond(reply); });
  });
}

struct SceneNow {
  std::shared_ptr<const Town> town;  // Keeps the view's scene alive.
  std::uint64_t seq = 0;
  executor::SceneView view;
  WorldTime at = 0;
};

Answer<SceneNow> look_at_scene(Engine& engine, const Call& call) {
  const Engine::Turn turn(engine);
  const executor::World& world = engine.world();
  return visible_map(world, call).map([&](MapId map) {
    return SceneNow{world.town(), world.seq(), world.scene(map), world.now()};
  });
}

}  // namespace

Answer<> post_drive(Runtime& runtime, Call& call) {
  Input in(call.body);
  const auto key = receipt_key(call, "", "drive\n" + call.params[0]);
  const auto command = read_drive(call, in);
  WORLD_NPC_TRY(command);
  WORLD_NPC_TRY(key);
  const Engine::Turn turn(runtime.engine);
  runtime.receipts.once(*key, call.respond, [&runtime, key = *key, command = *command](const wire::Respond& respond) {
    if (const auto driven = drive(runtime, command, key, respond); !driven) respond(Reply::refused(driven.error()));
  });
  return {};
}

Answer<> get_scene(Runtime& runtime, Call& call) {
  const auto has_layout = query_switch(call, "layout");
  WORLD_NPC_TRY(has_layout);
  return look_at_scene(runtime.engine, call).map([&](const SceneNow& scene) {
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
  const auto apply = [&runtime, map_id = call.params[0], user_id = *user_id]() -> Answer<Reply> {
    const auto spawn = runtime.engine.apply(executor::Respawn{map_id, user_id});
    WORLD_NPC_TRY(spawn);
    if (*spawn) WORLD_NPC_TRY(runtime.presences.place({user_id, map_id, **spawn}));
    JsonWriter out;
    out.begin_object().key("spawn");
    *spawn ? out.value(**spawn) : out.null();
    return Reply::json(out.end_object().take());
  };
  return write_once(runtime, call, {*user_id, "reset", apply});
}

Answer<> post_start_over(Runtime& runtime, Call& call) {
  const auto town = std::make_shared<std::shared_ptr<const Town>>();
  const auto apply = [&runtime, town, map_id = call.params[0]] {
    return runtime.engine.apply(executor::StartOver{map_id}).map([&] {
      *town = runtime.engine.world().town();
      runtime.residents.read_again();
      return Reply::json(R"({"ok":true})");
    });
  };
  const auto forget_in_store = [town, map_id = call.params[0]](memory::Tables& tables) {
    for (const std::string_view kind : executor::World::kinds_that_start_over()) {
      for (const Record& record : tables.records_of_kind(kind)) {
        const Record after = executor::World::after_start_over(record, **town, *(*town)->graph.map_ids().find(map_id));
        if (after != record) tables.put_record(after);
      }
    }
  };
  return write_once(runtime, call, {.scope = "start-over\n" + call.params[0], .apply = apply, .also = forget_in_store});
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
      call.caller.role == auth::Role::resident || runtime.engine.settings().interact_cooldown_ms > 0;
  const auto apply = [&runtime, command, is_throttled] {
    Engine& engine = runtime.engine;
    return (is_throttled ? runtime.trades.pass(command.user_id, engine.real_ms()) : Answer<>())
        .and_then([&] { return engine.apply(command); })
        .map([&] { return Reply::json(wire::account_json(engine.world().holdings(command.user_id))); });
  };
  return write_once(runtime, call, {*user_id, "commerce", apply, Receipts::Keeping::for_a_month});
}

Answer<> get_economy(Runtime& runtime, Call& call) {
  Engine& engine = runtime.engine;
  const Engine::Turn turn(engine);
  const auto read = [&engine, map_id = call.params[0]] {
    const auto map = engine.world().find_map(map_id);
    return map ? Reply::json(wire::to_json(engine.world().economy(*map))) : Reply::refused(map.error());
  };
  // As for an account: it may show a change that is still being stored.
  engine.outbox().after_events(
      [&engine, read, reply = read(), respond = call.respond] { respond(engine.outbox().failing() ? read() : reply); });
  return {};
}

}  // namespace world_npc::api
