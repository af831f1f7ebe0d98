#pragma once

#include <functional>
#include <map>

#include "runtime/core/core.h"

namespace world_npc::runtime {

// Brings a client up to date with a map. A crowded map's snapshot takes tens of milliseconds to write, so all who come
// within a second share one, and get the few events since.
class Snapshots {
 public:
  using Take = std::function<void(const PublishedEvents& catch_up)>;

  explicit Snapshots(Core& core) : core_(core) {}

  // `take` is called after every event that the catch-up includes, and before any other. A snapshot is its first.
  void catch_up(MapId map, Take take);
  // For a resident who is new to the map: a shared snapshot may be older than the last event, and its events skip what
  // is for an owner or for backends. If they are no longer kept, `instead` is called in place of `take`.
  void share(MapId map, Take take, std::function<void()> instead);
  void expire();

 private:
  struct Shared {
    std::shared_ptr<const Published> snapshot;
    std::int64_t taken_ms = 0;
  };

  Core& core_;
  std::map<MapId, Shared> shared_;
};

}  // namespace world_npc::runtime
