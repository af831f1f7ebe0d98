#pragma once

#include <optional>

#include "executor/core/context.h"

namespace world_npc::executor {

// A day, as records hold it.
[[nodiscard]] std::string draft_json(const PlanDraft& draft);
[[nodiscard]] PlanDraft draft_in(const Json& json);

// A model's days as they are stored: today's and yesterday's, and a few of each NPC's past ones, for when the budget
// allows no new one.
class StoredPlans {
 public:
  static constexpr std::size_t kMostPast = 3;

  struct Stored {
    PlanDraft draft;
    bool is_reused = false;
  };
  struct Past {
    PlanDraft draft;
    Date date{};
  };

  // Drops those of other days than today and yesterday.
  explicit StoredPlans(WorldContext& context);

  [[nodiscard]] std::optional<Stored> find(const Npc& npc, Date date) const;
  void save(const Npc& npc, const Plan& plan);
  void drop_the_day_before_yesterday(const Npc& npc);

  // A day that was planned around a notice or a gathering is kept only until there is an ordinary one.
  void keep_for_later(const Npc& npc, const PlanDraft& draft, bool is_ordinary);
  // They take turns, and one from a like day of the week comes first.
  [[nodiscard]] std::optional<Past> past_for_today(const Npc& npc) const;
  // When the latest was written, if the NPC has any.
  [[nodiscard]] std::optional<WorldTime> last_kept_at(const Npc& npc) const;

 private:
  WorldContext& context_;
};

}  // namespace world_npc::executor
