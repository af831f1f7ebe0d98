#include "runtime/core/snapshots.h"

namespace world_npc::runtime {
namespace {

constexpr std::size_t kFewestNpcsToShare = 200;
constexpr std::int64_t kSharedForMs = 1000;

}  // namespace

void Snapshots::catch_up(MapId map, Take take) {
  const auto snapshot = std::make_shared<const Published>(core_.world->snapshot(map), core_.setup.encode);
  if (std::get<executor::Snapshot>(snapshot->event().what).npcs.size() >= kFewestNpcsToShare)
    shared_[map] = {snapshot, core_.time.real_ms()};
  core_.outbox.after_events([snapshot, take = std::move(take)] { take({snapshot}); });
}

void Snapshots::share(MapId map, Take take, std::function<void()> instead) {
  const executor::World& world = *core_.world;
  const auto found = shared_.find(map);
  const auto is_recent = [&](const executor::Event& taken) {
    return taken.town == world.town().get() && world.now() >= taken.at && world.now() - taken.at < kSharedForMs &&
           world.seq() - taken.seq < Feed::kMaxPageEvents;
  };
  if (found == shared_.end() || !is_recent(found->second.snapshot->event())) return catch_up(map, std::move(take));
  core_.outbox.after_events(
      [this, snapshot = found->second.snapshot, take = std::move(take), instead = std::move(instead)] {
        const auto since = core_.feed.read(snapshot->event().seq, snapshot->map_id(), {});
        if (!since) {
          shared_.clear();
          return instead();
        }
        PublishedEvents events{snapshot};
        // What was said before they came was not said to them.
        std::ranges::copy_if(since->events, std::back_inserter(events),
                             [](const auto& event) { return event->policy().owner.empty(); });
        take(events);
      });
}

void Snapshots::expire() {
  std::erase_if(shared_,
                [&](const auto& entry) { return core_.time.real_ms() - entry.second.taken_ms >= kSharedForMs; });
}

}  // namespace world_npc::runtime
