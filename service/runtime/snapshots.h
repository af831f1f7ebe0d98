#pragma once

#include <functional>
#include <map>

#include "service/runtime/engine.h"
#include "service/runtime/feed.h"

namespace world_npc::runtime {

// Brings a client up to date with a map. A crowded map's snapshot takes tens of milliseconds to write, so all who come
// within a second share one, and get the few events since. Needs a Turn.
class Snapshots {
 public:
  using Take = std::function<void(const PublishedEvents& catch_up)>;

  Snapshots(Engine& engine, Feed& feed) : engine_(engine), feed_(feed) {}

  // `take` is called after every event that the catch-up includes, and before any other. A snapshot is its first.
  void catch_up(MapId map, Take take);
  void expire();

 private:
  struct Shared {
    std::shared_ptr<const Published> snapshot;
    std::int64_t taken_ms = 0;
  };

  Engine& engine_;
  Feed& feed_;
  std::map<MapId, Shared> shared_;
};

}  // namespace world_npc::runtime
