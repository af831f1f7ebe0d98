#pragma once

#include <map>
#include <optional>
#include <string>

#include "executor/world.h"

namespace world_npc::executor {

// A client that follows a world's events, and fails the test on any gap, jump or repeat.
class EventFollower {
 public:
  void follow(const Event& event);
  // Every event so far must have been followed, and every timer that is due have fired.
  void check_against(const World& world) const;
  // After a restart, snapshots come again, and only seq carries on.
  void reconnect() { tracks_.clear(); }

 private:
  struct Track {
    std::uint64_t version = 0;
    std::optional<Action> action;
    std::string map_id;
    WorldTime ended_at = 0;
    Point ended;
  };

  std::map<std::string, Track> tracks_;
  std::uint64_t seq_ = 0;
};

}  // namespace world_npc::executor
