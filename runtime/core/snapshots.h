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
  // A shared one skips what is for its owner or for backends, so `may_share` is for residents.
  void catch_up(MapId map, bool may_share, Take take);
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
