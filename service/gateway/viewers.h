#pragma once

#include <functional>

#include "base/string_map.h"
#include "runtime/core/feed.h"
#include "service/gateway/client.h"

namespace world_npc::gateway {

// The clients of one room that have a sight, by where they stand. An event visits only those near it.
class Viewers {
 public:
  // A null text stands for the event itself.
  using Send = std::function<void(Client& client, const Text& in_its_place)>;

  // Puts the client there, from wherever it was.
  void place(Client& client, const std::string& map_id, const runtime::Sight& sight);
  void remove(Client& client);

  // The event's audience is its map. `send` must not place or remove anyone.
  void show(const runtime::Published& event, const Send& send) const;

 private:
  StringMap<BoxGrid<Client*>> by_map_;
};

}  // namespace world_npc::gateway
