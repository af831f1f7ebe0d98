#pragma once

#include <functional>
#include <memory>
#include <string>

#include "service/runtime/engine.h"
#include "service/runtime/expiring.h"
#include "service/runtime/resident_cache.h"
#include "service/runtime/snapshots.h"

namespace world_npc::runtime {

// The real-time side of where residents are: lapses, and the sockets that follow them from map to map. Needs a Turn.
class Presences {
 public:
  static constexpr std::int64_t kLapseMs = 300'000;

  Presences(Engine& engine, ResidentCache& residents, Snapshots& snapshots)
      : engine_(engine), residents_(residents), snapshots_(snapshots) {}

  // The resident's records are loaded.
  Answer<> place(const executor::PlaceResident& command);
  void remove(const std::string& user_id);
  void expire();
  // After a reload, which takes residents off any map that has gone.
  void tell_the_unplaced();

  // An open socket keeps its resident's presence from lapsing.
  void socket_opened(const std::string& user_id) { ++sockets_[user_id]; }
  // `leaves` if the socket was what placed them: they then go with their last one. A dialog ends either way.
  void socket_closed(const std::string& user_id, bool leaves);

  // Called in order with events, when a resident with a socket changes map. The catch-up is empty if they have left.
  std::function<void(const std::string& user_id, const PublishedEvents& catch_up)> on_moved;

 private:
  void tell_sockets(const std::string& user_id);

  Engine& engine_;
  ResidentCache& residents_;
  Snapshots& snapshots_;
  Expiring lapses_{kLapseMs};
  StringMap<int> sockets_;
};

}  // namespace world_npc::runtime
