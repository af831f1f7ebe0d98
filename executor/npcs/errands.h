#pragma once

#include <optional>
#include <unordered_map>

#include "executor/core/context.h"

namespace world_npc::executor {

struct Errand {
  std::uint64_t id = 0;
  LocationId location{};
  ActivityKind kind = ActivityKind::work;
  Label title;
  CalendarTime sent;
  std::optional<std::int64_t> stay_ms;  // On the calendar. Without it, the NPC stays until it is called off.
  CalendarTime arrives;
  bool has_arrived = false;

  [[nodiscard]] std::optional<CalendarTime> ends() const {
    return stay_ms ? std::optional(CalendarTime{arrives.ms + *stay_ms}) : std::nullopt;
  }
};

// What the game has sent NPCs to do in place of their plans.
class Errands {
 public:
  // Takes up the stored errands, and drops those that are over, lie in the future or can no longer be run.
  explicit Errands(WorldContext& context);

  [[nodiscard]] const Errand* find(NpcId npc) const;
  void set(NpcId npc, Errand errand);
  void end(NpcId npc);

 private:
  WorldContext& context_;
  std::unordered_map<NpcId, Errand> by_npc_;
};

}  // namespace world_npc::executor
