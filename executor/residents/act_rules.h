#pragma once

#include "executor/residents/promises.h"

namespace world_npc::executor {

// Whether an NPC can carry out a built-in act now. A refusal's message is a clause for the model, addressed to the NPC.
class ActRules {
 public:
  static constexpr std::int64_t kFollowMs = 60 * kMsPerMinute;  // These two are on the calendar.
  static constexpr std::int64_t kStayAfterLeadingMs = 15 * kMsPerMinute;
  static constexpr std::size_t kMaxPromisesOfAnNpc = 16;
  static constexpr std::size_t kMaxPromisesToAResident = 2;  // By one NPC.

  ActRules(const WorldContext& context, const Schedules& schedules, const Errands& errands, Motion& motion,
           const Promises& promises, const GameHolds& game_holds)
      : context_(context),

        schedules_(schedules),
        errands_(errands),
        motion_(motion),
        promises_(promises),
        game_holds_(game_holds) {}

  // For some place and time. The two are on one map.
  [[nodiscard]] Answer<> could(NpcId npc, const std::string& user_id, ActKind kind) const;
  [[nodiscard]] Answer<> can(NpcId npc, const std::string& user_id, const ActCall& call) const;

  // The next such time.
  [[nodiscard]] CalendarTime time_of(const ActCall& meet) const;
  // When the NPC's next `fixed` entry begins, within two days.
  [[nodiscard]] std::optional<CalendarTime> next_fixed(NpcId npc) const;

 private:
  struct Span {
    CalendarTime start;
    CalendarTime end;
    LocationId place = kNo<LocationId>;
  };

  [[nodiscard]] std::vector<Span> fixed_entries(NpcId npc) const;
  [[nodiscard]] std::vector<Span> promised(NpcId npc) const;
  [[nodiscard]] std::int64_t calendar_ms(WorldTime ms) const;
  [[nodiscard]] bool clashes(NpcId npc, const Span& wanted, const Span& other) const;
  [[nodiscard]] bool is_open(NpcId npc, const Span& visit) const;
  [[nodiscard]] Answer<> can_visit(NpcId npc, const Span& visit) const;

  const WorldContext& context_;
  const Schedules& schedules_;
  const Errands& errands_;
  Motion& motion_;  // Only to find routes.
  const Promises& promises_;
  const GameHolds& game_holds_;
};

}  // namespace world_npc::executor
