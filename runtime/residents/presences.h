#pragma once

#include <functional>
#include <memory>
#include <string>

#include "runtime/core/core.h"
#include "runtime/core/expiring.h"
#include "runtime/core/snapshots.h"
#include "runtime/residents/resident_cache.h"

namespace world_npc::runtime {

// The real-time side of where residents are: lapses, and the sockets that follow them from map to map.
class Presences {
 public:
  static constexpr std::int64_t kLapseMs = 300'000;

  Presences(Core& core, ResidentCache& residents, Snapshots& snapshots)
      : core_(core), residents_(residents), snapshots_(snapshots) {}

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
  // Called when a resident may no longer be in the world, or with an empty id when no one may.
  std::function<void(const std::string& user_id, const Refusal& why)> on_turned_out;

  void turn_out(const std::string& user_id) {
    remove(user_id);
    if (on_turned_out)
      on_turned_out(user_id, {refused::kForbidden, "this resident is no longer a member of the world"});
  }
  void turn_all_out(const Refusal& why) const {
    if (on_turned_out) on_turned_out("", why);
  }

 private:
  void tell_sockets(const std::string& user_id);

  Core& core_;
  ResidentCache& residents_;
  Snapshots& snapshots_;
  Expiring lapses_{kLapseMs};
  StringMap<int> sockets_;
};

}  // namespace world_npc::runtime
