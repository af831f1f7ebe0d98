#include <future>

#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/api/writes.h"
#include "service/runtime/runtime.h"

namespace world_npc::api {
namespace {

using runtime::Engine;

constexpr std::int64_t kMaxAdvanceMs = 366 * kMsPerDay;
constexpr double kMaxTimeScale = 1e6;

wire::Reply clock_reply(const executor::World& world) {
  JsonWriter out;
  wire::write_clock_fields(out.begin_object().field("now", world.now()), world.pace(),
                           world.calendar().reading(world.now()));
  return wire::Reply::json(out.end_object().take());
}

// Events wait for the writes before them. Running on meanwhile would pile up a large town's whole day in memory.
void wait_for_held_events(Engine& engine) {
  const auto gone = std::make_shared<std::promise<void>>();
  {
    const Engine::Turn turn(engine);
    engine.outbox().after_events([gone] { gone->set_value(); });
  }
  gone->get_future().wait();
}

}  // namespace

Answer<> post_clock(Runtime& runtime, Call& call) {
  Engine& engine = runtime.engine;
  Input in(call.body);
  const auto paused = in.boolean("paused");
  const auto skip_to = in.moment("skipTo", runtime.town()->zone);
  if (!paused && !skip_to) in.reject(R"(give "paused" or "skipTo")");
  WORLD_NPC_TRY(in.check());
  const auto apply = [&engine, paused, skip_to]() -> Answer<wire::Reply> {
    // The skip goes first: it is the one that can be refused after the other has been allowed.
    if (skip_to) WORLD_NPC_TRY(engine.apply(executor::SkipTo{skip_to->reading}));
    if (paused) WORLD_NPC_TRY(engine.apply(executor::SetPaused{*paused}));
    return clock_reply(engine.world());
  };
  return write_once(runtime, call, {"", "clock", apply});
}

Answer<> post_test_time(Runtime& runtime, Call& call) {
  Engine& engine = runtime.engine;
  Input in(call.body);
  const auto now = in.moment("now", runtime.town()->zone);
  const auto advance_ms = in.integer("advanceMs", 0, kMaxAdvanceMs);
  const auto scale = in.number("timeScale", 0, kMaxTimeScale);
  WORLD_NPC_TRY(in.check());
  WorldTime until = 0;
  {
    const Engine::Turn turn(engine);
    if (scale) engine.set_time_scale(*scale);
    if (now) engine.jump({*now});
    until = advance_ms ? engine.skip_ahead(*advance_ms) : engine.world().now();
  }
  while (!engine.is_stopping()) {
    if (advance_ms) wait_for_held_events(engine);
    std::this_thread::yield();
    const Engine::Turn turn(engine);
    // Another call may have moved the clock back meanwhile.
    if (!engine.step_towards(std::min(until, engine.world().now() + engine.lag_ms()))) continue;
    engine.apply(executor::SaveClock{});
    engine.outbox().after_events([respond = call.respond, reply = clock_reply(engine.world())] { respond(reply); });
    return {};
  }
  return refuse(refused::kOverloaded, "the service is stopping");
}

}  // namespace world_npc::api
