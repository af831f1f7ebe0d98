#pragma once

#include <functional>
#include <memory>
#include <string>

#include "runtime/core/core.h"
#include "runtime/core/expiring.h"
#include "runtime/core/snapshots.h"
#include "runtime/residents/resident_cache.h"

namespace world_npc::runtime {

// What a resident's socket is sent, so that it shows what they now see.
struct CatchUp {
  PublishedEvents events;      // A snapshot first, or none if they are on no map.
  std::optional<Sight> sight;  // Without one, they see the whole map.
  bool is_step = false;        // If so there is no snapshot, and the events say who came and went since the last sight.
};

// The real-time side of where residents are: lapses, and the sockets that follow them from map to map.
class Presences {
 public:
  static constexpr std::int64_t kLapseMs = 300'000;

  using Take = std::function<void(const CatchUp&)>;

  Presences(Core& core, ResidentCache& residents, Snapshots& snapshots)
      : core_(core), residents_(residents), snapshots_(snapshots) {}

  // The resident's records are loaded.
  Answer<> place(const executor::PlaceResident& command);
  // Telling their sockets flushes the outbox, which would store a write's records outside its commit. So that waits
  // for tell_of_the_write().
  Answer<> place_in_a_write(const executor::PlaceResident& command);
  void tell_of_the_write();
  void remove(const std::string& user_id);
  void expire();
  // After a reload, which takes residents off any map that has gone.
  void tell_the_unplaced();

  // Nothing unless they are on a map, and have a viewRadius.
  [[nodiscard]] std::optional<Sight> sight_of(const std::string& user_id) const;
  // For one socket. `take` is called in order with events. A snapshot may be shared only if the socket is new to the
  // map.
  void catch_up(const std::string& user_id, bool may_share, const Take& take);

  // An open socket keeps its resident's presence from lapsing.
  void socket_opened(const std::string& user_id);
  // `leaves` if the socket was what placed them: they then go with their last one. A dialog ends either way.
  void socket_closed(const std::string& user_id, bool leaves);

  // Called in order with events, when a resident with a socket changes map or sight.
  std::function<void(const std::string& user_id, const CatchUp& catch_up)> on_moved;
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
  struct Sockets {
    int count = 0;
    // As they were last told.
    std::string map_id;
    std::optional<Sight> sight;
  };

  Answer<> move(const executor::PlaceResident& command);
  [[nodiscard]] std::string_view map_id_of(const std::string& user_id) const;
  // If anything has changed for them.
  void tell_sockets(const std::string& user_id);
  void forget_unseen_maps();

  Core& core_;
  ResidentCache& residents_;
  Snapshots& snapshots_;
  Expiring lapses_{kLapseMs};
  StringMap<Sockets> sockets_;
  std::vector<std::string> placed_in_a_write_;
  std::int64_t next_forgetting_ms_ = 0;
};

}  // namespace world_npc::runtime
