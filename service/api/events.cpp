#include <chrono>
#include <future>

#include <fmt/format.h>

#include "memory/retention.h"
#include "service/api/handlers.h"
#include "service/api/input.h"

namespace world_npc::api {
namespace {

using runtime::Feed;
using std::chrono::milliseconds;

constexpr std::int64_t kMaxWaitMs = 60'000;
constexpr milliseconds kCheckClientEvery{1000};
constexpr int kChecksBetweenKeepAlives = 15;

struct Page {
  struct Item {
    std::uint64_t seq = 0;
    std::shared_ptr<const std::string> json;
  };

  std::vector<Item> items;
  std::uint64_t next = 0;
  bool closed = false;
};

// Gives what follows a cursor, waiting that long for something to.
using Source = std::function<Answer<Page>(std::uint64_t after, milliseconds wait)>;

Answer<Page> read_live(Runtime& runtime, const std::string& map_id, std::uint64_t after, milliseconds wait) {
  return runtime.feed().read(after, map_id, wait).map([](const Feed::Page& live) {
    Page page{.next = live.next, .closed = live.closed};
    for (const auto& event : live.events) page.items.push_back({event->event().seq, {event, &event->json()}});
    return page;
  });
}

Answer<storage::KeptEvents> read_stored(Runtime& runtime, const std::string& map_id, std::uint64_t after) {
  const auto found = std::make_shared<storage::KeptEvents>();
  const auto answer = std::make_shared<std::promise<bool>>();
  {
    const auto locked = runtime.lock();
    const auto task = [=, since = locked->time.expiry_utc_ms() - memory::kKeptMs](storage::Tables& tables) {
      *found = tables.events_after(after, map_id, Feed::kMaxPageEvents, since);
    };
    locked->outbox.read(task, [answer](bool ok) { answer->set_value(ok); });
  }
  if (!answer->get_future().get()) return fail(runtime.lock()->outbox.storage_failed());
  if (after != 0 && found->some_have_expired)
    return refuse(refused::kCursorExpired,
                  "some kept events after this cursor are over 30 days old: start again from 0");
  return std::move(*found);
}

Answer<Page> read_kept(Runtime& runtime, const std::string& map_id, std::uint64_t after, milliseconds wait) {
  const auto deadline = std::chrono::steady_clock::now() + wait;
  for (Page page{.next = after};;) {
    const std::uint64_t seen = runtime.feed().kept_count();
    auto stored = read_stored(runtime, map_id, after);
    WORLD_NPC_TRY(stored);
    for (storage::KeptEvent& event : stored->events)
      page.items.push_back({page.next = event.seq, std::make_shared<const std::string>(std::move(event.json))});
    if (!page.items.empty()) return page;
    const Feed::Waking waking = runtime.feed().wait_for_kept(seen, deadline);
    page.closed = waking == Feed::Waking::closed;
    if (waking != Feed::Waking::arrived) return page;
  }
}

// Ends when the client goes, falls behind the backlog, or its token expires.
void stream_events(Runtime& runtime, const Source& source, Answer<Page> page, std::int64_t expires_utc_ms,
                   const wire::Send& send) {
  if (!send(": open\n\n")) return;
  for (int quiet = 0; runtime.setup().clock.utc_ms() < expires_utc_ms; page = source(page->next, kCheckClientEvery)) {
    if (!page) {
      send("event: error\n" + wire::event_stream_item(Reply::refused(page.error()).body));
      return;
    }
    std::string text;
    for (const auto& [seq, json] : page->items) text += fmt::format("id: {}\n{}", seq, wire::event_stream_item(*json));
    // The id keeps a client that watches a quiet map from reconnecting with an expired cursor.
    if (text.empty() && ++quiet % kChecksBetweenKeepAlives == 0)
      text = fmt::format(": keep-alive\nid: {}\n\n", page->next);
    if (!send(text) || page->closed) return;
  }
}

// Keeps crowds moving for as long as it lasts.
class Watch {
 public:
  Watch(Runtime& runtime, std::string map_id) : runtime_(runtime), map_id_(std::move(map_id)) {
    runtime_.lock()->world.apply(executor::WatchMap{map_id_, true});
  }
  ~Watch() { runtime_.lock()->world.apply(executor::WatchMap{map_id_, false}); }
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;

 private:
  Runtime& runtime_;
  std::string map_id_;
};

Answer<> get_events(Runtime& runtime, Call& call) {
  const std::string map_id(query_text(call, "mapId"));
  std::int64_t latest = 0;
  {
    const auto locked = runtime.lock();
    if (!map_id.empty()) WORLD_NPC_TRY(locked->world->find_map(map_id));
    latest = static_cast<std::int64_t>(locked->world->seq());
  }
  if (!call.last_event_id.empty()) call.query["after"] = call.last_event_id;
  const auto after = query_integer(call, "after", 0, INT64_MAX, latest);
  const auto wait = query_integer(call, "wait", 0, INT64_MAX, 0);
  const auto only_kept = query_switch(call, "kept");
  const auto watches = query_switch(call, "watch");
  WORLD_NPC_TRY(after);
  WORLD_NPC_TRY(wait);
  WORLD_NPC_TRY(only_kept);
  WORLD_NPC_TRY(watches);
  if (*watches && !call.wants_stream)
    return refuse(refused::kInvalidRequest, R"("watch" lasts as long as a stream: send Accept: text/event-stream)");
  if (*after > latest)
    return refuse(refused::kCursorExpired, "this cursor is not from this state file: take a snapshot");

  const Source source = std::bind_front(*only_kept ? read_kept : read_live, std::ref(runtime), map_id);
  // Any wait at all tells the feed that this reader will be back.
  const auto page =
      source(static_cast<std::uint64_t>(*after), milliseconds(call.wants_stream ? 1 : std::min(*wait, kMaxWaitMs)));
  WORLD_NPC_TRY(page);
  if (call.wants_stream) {
    const auto stream = [=, &runtime, expires_utc_ms = call.caller.expires_utc_ms](const wire::Send& send) {
      std::optional<Watch> watch;
      if (*watches) watch.emplace(runtime, map_id);
      stream_events(runtime, source, page, expires_utc_ms, send);
    };
    call.respond({.content_type = wire::kEventStream, .stream = stream});
    return {};
  }
  JsonWriter out;
  out.begin_object().key("events").begin_array();
  for (const Page::Item& item : page->items) out.raw(*item.json);
  call.respond(Reply::json(out.end_array().field("next", page->next).end_object().take()));
  return {};
}

}  // namespace

Routes event_routes() {
  return {
      {"GET", "/world-npcs/events", Access::backend, get_events},
  };
}

}  // namespace world_npc::api
