#include <fmt/format.h>

#include "service/api/handlers.h"
#include "service/api/input.h"
#include "service/runtime/runtime.h"

namespace world_npc::api {
namespace {

using std::chrono::milliseconds;

constexpr std::int64_t kMaxWaitMs = 60'000;
constexpr milliseconds kCheckClientEvery{1000};
constexpr int kChecksBetweenKeepAlives = 15;

// Ends when the client goes, falls behind the backlog, or its token expires.
void stream_events(Runtime& runtime, std::uint64_t cursor, const std::string& map_id, std::int64_t expires_utc_ms,
                   const wire::Send& send) {
  if (!send(": open\n\n")) return;
  for (int quiet = 0; runtime.engine.utc_ms() < expires_utc_ms;) {
    const auto page = runtime.feed.read(cursor, map_id, kCheckClientEvery);
    if (!page) {
      send("event: error\n" + wire::event_stream_item(wire::Reply::refused(page.error()).body));
      return;
    }
    std::string text;
    for (const auto& event : page->events)
      text += fmt::format("id: {}\n{}", event->event().seq, wire::event_stream_item(event->json()));
    // The id keeps a client that watches a quiet map from reconnecting with an expired cursor.
    if (text.empty() && ++quiet % kChecksBetweenKeepAlives == 0)
      text = fmt::format(": keep-alive\nid: {}\n\n", page->next);
    if (!send(text) || page->closed) return;
    cursor = page->next;
  }
}

}  // namespace

Answer<> get_events(Runtime& runtime, Call& call) {
  const std::string map_id(query_text(call, "mapId"));
  std::int64_t latest = 0;
  {
    const runtime::Engine::Turn turn(runtime.engine);
    if (!map_id.empty()) WORLD_NPC_TRY(runtime.engine.world().find_map(map_id));
    latest = static_cast<std::int64_t>(runtime.engine.world().seq());
  }
  const auto after = query_integer(call, "after", 0, INT64_MAX, latest);
  const auto wait = query_integer(call, "wait", 0, INT64_MAX, 0);
  WORLD_NPC_TRY(after);
  WORLD_NPC_TRY(wait);
  if (*after > latest)
    return refuse(refused::kCursorExpired, "this cursor is not from this state file: take a snapshot");
  const auto cursor = static_cast<std::uint64_t>(*after);
  const auto page =
      runtime.feed.read(cursor, map_id, milliseconds(call.wants_stream ? 0 : std::min(*wait, kMaxWaitMs)));
  WORLD_NPC_TRY(page);
  if (call.wants_stream) {
    call.respond(
        {.content_type = "text/event-stream",
         .stream = std::bind_front(stream_events, std::ref(runtime), cursor, map_id, call.caller.expires_utc_ms)});
    return {};
  }
  JsonWriter out;
  out.begin_object().key("events").begin_array();
  for (const auto& event : page->events) out.raw(event->json());
  call.respond(wire::Reply::json(out.end_array().field("next", page->next).end_object().take()));
  return {};
}

}  // namespace world_npc::api
