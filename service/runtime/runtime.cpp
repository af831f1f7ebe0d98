#include "service/runtime/runtime.h"

#include "service/matches/matches.h"

namespace world_npc::runtime {
namespace {

Result<std::unique_ptr<matches::Matches>> open_matches(Engine& engine) {
  const config::Settings& settings = engine.settings();
  return matches::Matches::open({.director = settings.director,
                                 .waves = settings.waves,
                                 .max_matches = static_cast<std::size_t>(settings.max_matches),
                                 .idle_ms = settings.match_idle_ms,
                                 .utc_ms = [&engine] { return engine.utc_ms(); }},
                                engine.is_persistent() ? &engine.store() : nullptr);
}

}  // namespace

struct Runtime::Audience {
  explicit Audience(std::size_t backlog) : feed(backlog) {}

  void publish(std::vector<executor::Event>& events) {
    PublishedEvents published;
    published.reserve(events.size());
    for (executor::Event& event : events) published.push_back(std::make_shared<const Published>(std::move(event)));
    feed.append(published);
    if (listener) listener(published);
  }

  Feed feed;
  std::function<void(const PublishedEvents&)> listener;
};

Result<std::unique_ptr<Runtime>> Runtime::open(Setup setup) {
  auto audience = std::make_unique<Audience>(setup.settings.event_backlog);
  Outbox::Publish publish = setup.sink ? setup.sink : std::bind_front(&Audience::publish, audience.get());
  auto engine = Engine::open(std::move(setup), std::move(publish));
  if (!engine) return fail(engine.error());
  std::unique_ptr<Runtime> runtime(new Runtime(std::move(audience), std::move(*engine)));
  auto matches = open_matches(runtime->engine);
  if (!matches) return fail(matches.error());
  runtime->matches = std::move(*matches);
  return runtime;
}

Runtime::Runtime(std::unique_ptr<Audience> audience, std::unique_ptr<Engine> opened)
    : audience_(std::move(audience)), engine_(std::move(opened)), listener(audience_->listener), feed(audience_->feed) {
  feed.start_after(engine.first_cursor());
  engine.before_each_turn = [this] {
    presences.expire();
    chats.expire();
    residents.expire();
    snapshots.expire();
  };
  engine.on_kept = [this] { feed.note_kept(); };
  engine.after_each_turn = [this] {
    plans.pump();
    encounters.pump();
    return plans.has_more();
  };
}

Runtime::~Runtime() {
  stop();
  matches.reset();
  engine.close();
}

void Runtime::start() {
  timekeeper_ = std::thread([this] { engine.keep_time(); });
}

void Runtime::stop() {
  feed.close();
  engine.stop();
  if (timekeeper_.joinable()) timekeeper_.join();
}

std::shared_ptr<const Town> Runtime::town() {
  const Engine::Turn turn(engine);
  return engine.world().town();
}

// The store runs its tasks in order, and a cancelled job submits none. So nothing begun before this lands after it.
void Runtime::erase(const std::string& user_id, bool belongings, wire::Respond respond) {
  if (belongings) engine.apply(executor::EraseBelongings{user_id});
  if (const executor::Resident* here = engine.world().resident(user_id); belongings && here != nullptr) {
    (void)presences.place(
        {user_id, engine.world().town()->graph.map(here->map).id, here->at, "", "", ""});  // Their name too.
  }
  chats.cancel(user_id);
  summaries.cancel(user_id);
  if (engine.model() != nullptr) engine.model()->forget_resident(budget_key(user_id));
  const auto erased = [this, user_id, belongings, respond = std::move(respond)](bool stored) {
    feed.erase(user_id, belongings);
    respond(stored && !engine.erase_is_unfinished()
                ? wire::Reply::empty()
                : wire::Reply::refused(refused::kStorageFailed, "the erase may be incomplete: send it again"));
  };
  const auto erase_rows = [user_id, belongings](memory::Tables& tables) {
    belongings ? tables.erase_whole(user_id) : tables.erase_talk(user_id);
  };
  engine.outbox().commit(erase_rows, erased, memory::Access::erase);
}

}  // namespace world_npc::runtime
