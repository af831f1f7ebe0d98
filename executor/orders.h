#pragma once

#include <optional>
#include <unordered_map>

#include "executor/stage.h"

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

// What the game has told NPCs to do in place of their plans: errands, and being away.
class Orders {
 public:
  // Takes up the stored errands, and drops those that are over, lie in the future or can no longer be run.
  explicit Orders(Stage& stage);

  [[nodiscard]] const Errand* errand(NpcId npc) const;
  void set_errand(NpcId npc, Errand errand);
  void end_errand(NpcId npc);

  [[nodiscard]] bool is_present(NpcId npc) const;
  void set_present(NpcId npc, bool present);

 private:
  Stage& stage_;
  std::unordered_map<NpcId, Errand> errands_;
};

}  // namespace world_npc::executor
