#include <fmt/format.h>

#include "service/api/handlers.h"
#include "service/api/input.h"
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
  const Receipts::Key key{"", "drive\n" + call.params[0], in.id("requestId")};
  const auto command = read_drive(call, in);
  WORLD_NPC_TRY(command);
  const Engine::Turn turn(runtime.engine);
  runtime.receipts.once(key, call.respond, [&runtime, key, command = *command](const wire::Respond& respond) {
    if (const auto driven = drive(runtime, command, key, respond); !driven) respond(Reply::refused(driven.error()));
  });
  return {};
}

Answer<> get_scene(Runtime& runtime, Call& call) {
  const std::string_view asked = query_text(call, "layout");
  const std::optional<bool> has_layout = asked.empty() ? false : parse_switch(asked);
  if (!has_layout) return refuse(refused::kInvalidRequest, R"("layout" must be true or false)");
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
  const Engine::Turn turn(runtime.engine);
  WORLD_NPC_TRY(runtime.engine.may_write());
  const auto spawn = runtime.engine.apply(executor::Respawn{call.params[0], *user_id});
  WORLD_NPC_TRY(spawn);
  if (*spawn) WORLD_NPC_TRY(runtime.presences.place({*user_id, call.params[0], **spawn}));
  JsonWriter out;
  out.begin_object().key("spawn");
  *spawn ? out.value(**spawn) : out.null();
  runtime.receipts.commit({}, Reply::json(out.end_object().take()), call.respond);
  return {};
}

Answer<> post_start_over(Runtime& runtime, Call& call) {
  Input in(call.body);
  const Receipts::Key key{"", "start-over\n" + call.params[0], in.id("requestId")};
  WORLD_NPC_TRY(in.check());
  const Engine::Turn turn(runtime.engine);
  runtime.receipts.once(key, call.respond, [&runtime, key, map_id = call.params[0]](const wire::Respond& respond) {
    Engine& engine = runtime.engine;
    const auto done = engine.may_write().and_then([&] { return engine.apply(executor::StartOver{map_id}); });
    done ? runtime.receipts.commit(key, Reply::json(R"({"ok":true})"), respond) : respond(Reply::refused(done.error()));
  });
  return {};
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
  const Receipts::Key key{Receipts::account_owner(*user_id), "commerce", in.id("requestId")};
  WORLD_NPC_TRY(in.check());
  const Engine::Turn turn(runtime.engine);
  runtime.receipts.once(key, call.respond, [&runtime, key, command](const wire::Respond& respond) {
    Engine& engine = runtime.engine;
    const auto done = engine.may_write().and_then([&] { return engine.apply(command); });
    if (!done) return respond(Reply::refused(done.error()));
    runtime.receipts.commit(key, Reply::json(wire::account_json(engine.world().holdings(command.user_id))), respond);
  });
  return {};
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
