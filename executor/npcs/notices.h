#pragma once

#include <string>
#include <vector>

#include "executor/core/context.h"
#include "planner/rules.h"

namespace world_npc::executor {

// The game's news that is in force. It only keeps them; the sweep carries them into plans.
class Notices {
 public:
  static constexpr std::size_t kMaxInForce = 64;
  static constexpr std::size_t kMaxInAPrompt = 6;

  // Takes up the stored ones, and drops those that are over or lie in the future.
  explicit Notices(WorldContext& context);

  Answer<Notice> post(Notice notice);
  Answer<> lift(std::string_view id);
  // Drops those whose time is up, and sets the timer for the next.
  void expire();

  [[nodiscard]] std::vector<Notice> all() const;
  [[nodiscard]] bool empty() const { return in_force_.empty(); }
  // `map_id` is a notice's.
  [[nodiscard]] bool reaches(std::string_view map_id, const Npc& npc) const;
  // Valid until the notices change.
  [[nodiscard]] planner::Disruptions disruptions(const Npc& npc, Date date) const;
  // The latest few that the NPC has heard of, oldest first.
  [[nodiscard]] std::vector<std::string> texts(const Npc& npc) const;
  // Of all that the NPC has heard of.
  [[nodiscard]] std::vector<std::string> tags(const Npc& npc) const;

 private:
  struct InForce {
    Notice notice;
    std::uint64_t order = 0;
    std::vector<LocationId> closes;
  };

  void take_up(Notice notice, std::uint64_t order);

  WorldContext& context_;
  std::vector<InForce> in_force_;  // Oldest first.
};

}  // namespace world_npc::executor
