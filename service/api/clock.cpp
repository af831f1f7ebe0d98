#include <future>

#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/api/writes.h"

namespace world_npc::api {
namespace {

constexpr std::int64_t kMaxAdvanceMs = 366 * kMsPerDay;
constexpr double kMaxTimeScale = 1e6;

std::string clock_json(const executor::World& world) {
  JsonWriter out;
  wire::write_clock_fields(out.begin_object().field("now", world.now()), world.pace(),
                           world.calendar().reading(world.now()));
  return out.end_object().take();
}

// Events wait for the writes before them. Running on meanwhile would pile up a large town's whole day in memory.
void wait_for_held_events(Runtime& runtime) {
  const auto gone = std::make_shared<std::promise<void>>();
  runtime.lock()->outbox.after_events([gone] { gone->set_value(); });
  gone->get_future().wait();
}

Answer<> post_clock(Runtime& runtime, Call& call) {
  Input in(call.body);
  const auto paused = in.boolean("paused");
  const auto skip_to = in.moment("skipTo", runtime.town()->zone);
  const auto frozen = in.boolean("frozen");
  if (!paused && !skip_to && !frozen) in.reject(R"(give "paused", "frozen" or "skipTo")");
  if (frozen && runtime.setup().is_offline) in.reject("a simulation cannot be frozen");
  WORLD_NPC_TRY(in.check());
  const auto apply = [paused, skip_to, frozen](LockedWorld& locked) -> Answer<std::string> {
    // The skip goes first: it is the one that can be refused after the other has been allowed.
    if (skip_to) WORLD_NPC_TRY(locked.world.apply(executor::SkipTo{skip_to->reading}));
    if (paused) WORLD_NPC_TRY(locked.world.apply(executor::SetPaused{*paused}));
    if (frozen) locked.world.apply(executor::SetFrozen{*frozen});
    return clock_json(*locked.world);
  };
  return write_once(runtime, call, "", "clock", {.apply = apply, .updates_the_town = true});
}

Answer<> post_test_time(Runtime& runtime, Call& call) {
  Input in(call.body);
  const auto now = in.moment("now", runtime.town()->zone);
  const auto advance_ms = in.integer("advanceMs", 0, kMaxAdvanceMs);
  const auto scale = in.number("timeScale", 0, kMaxTimeScale);
  WORLD_NPC_TRY(in.check());
  WorldTime until = 0;
  {
    const auto locked = runtime.lock();
    if (scale) locked->time.set_scale(*scale);
    if (now) locked->time.jump({*now});
    until = advance_ms ? locked->time.skip_ahead(*advance_ms) : locked->world->now();
  }
  while (true) {
    if (advance_ms) wait_for_held_events(runtime);
    std::this_thread::yield();
    const auto locked = runtime.lock();
    if (locked->is_stopping) return refuse(refused::kOverloaded, "the service is stopping");
    // Another call may have moved the clock back meanwhile.
    if (!locked->time.step_towards(std::min(until, locked->world->now() + locked->time.lag_ms()))) continue;
    locked->world.apply(executor::SaveClock{});
    locked->outbox.after_events(
        [respond = call.respond, body = clock_json(*locked->world)] { respond(Reply::json(body)); });
    return {};
  }
}

}  // namespace

Routes clock_routes() {
  return {
      {"POST", "/world-npcs/test-time", Access::test_token, post_test_time},
      {"POST", "/chat/world-npcs/test-time", Access::test_token, post_test_time},
      {"POST", "/world-npcs/clock", Access::backend, post_clock},
  };
}

}  // namespace world_npc::api
