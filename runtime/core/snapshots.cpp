#include "runtime/core/snapshots.h"

namespace world_npc::runtime {
namespace {

constexpr std::size_t kFewestNpcsToShare = 200;
constexpr std::int64_t kSharedForMs = 1000;

}  // namespace

void Snapshots::catch_up(MapId map, bool may_share, Take take) {
  const executor::World& world = *core_.world;
  const auto found = shared_.find(map);
  const auto is_recent = [&](const executor::Event& taken) {
    return taken.town == world.town().get() && world.now() >= taken.at && world.now() - taken.at < kSharedForMs &&
           world.seq() - taken.seq < Feed::kMaxPageEvents;
  };
  const bool shares = may_share && found != shared_.end() && is_recent(found->second.snapshot->event());
  const auto snapshot =
      shares ? found->second.snapshot : std::make_shared<const Published>(world.snapshot(map), core_.setup.encode);
  if (!shares) {
    if (std::get<executor::Snapshot>(snapshot->event().what).npcs.size() >= kFewestNpcsToShare)
      shared_[map] = {snapshot, core_.time.real_ms()};
    return core_.outbox.after_events([snapshot, take = std::move(take)] { take({snapshot}); });
  }
  core_.outbox.after_events([this, snapshot, take = std::move(take)] {
    const auto since = core_.feed.read(snapshot->event().seq, snapshot->map_id(), {});
    if (!since) {  // The backlog is too short for even those.
      shared_.clear();
      const auto same_map = core_.world->find_map(snapshot->map_id());
      return same_map ? catch_up(*same_map, false, take) : take({});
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
