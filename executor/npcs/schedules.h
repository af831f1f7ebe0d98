#pragma once

#include <memory>
#include <vector>

#include "base/json_writer.h"
#include "base/prefetch.h"
#include "executor/core/by_npc.h"
#include "executor/core/context.h"
#include "executor/core/town_diff.h"
#include "executor/npcs/blocks.h"
#include "executor/npcs/gatherings.h"
#include "executor/npcs/notices.h"
#include "executor/npcs/stored_plans.h"

namespace world_npc::executor {

// Each NPC's plan for today. It announces nothing and moves no one: its callers do.
class Schedules {
 public:
  struct Schedule {
    Date date{INT32_MIN};
    std::shared_ptr<const Plan> in_force;
    std::shared_ptr<const Plan> planned;          // Without notices or gatherings. Null if they have changed nothing.
    mutable const Activity* last_read = nullptr;  // Of those in force. It spares each action a search of the day.
  };

  struct Table {
    explicit Table(const Town& town) : schedules(one_for_each_npc<Schedule>(town)) {}

    std::vector<Schedule> schedules;
    std::array<std::size_t, 3> counts{};
    std::size_t reused = 0;
  };

  Schedules(WorldContext& context, Table& table, const society::Society& society, const Notices& notices,
            const Gatherings& gatherings, const Blocks& blocks, StoredPlans& stored);

  void make_room() { schedules_.resize(context_.town().npcs.size()); }

  // Null until the NPC's first day starts.
  [[nodiscard]] const std::shared_ptr<const Plan>& plan(NpcId npc) const { return schedules_[index(npc)].in_force; }
  [[nodiscard]] const Activity& activity(NpcId npc) const;
  // Hints that activity() will be asked, in this order and some time apart.
  void prefetch_schedule(NpcId npc) const { prefetch(&schedules_[index(npc)], sizeof(Schedule)); }
  void prefetch_activity(NpcId npc) const { prefetch(schedules_[index(npc)].last_read, 2 * sizeof(Activity)); }
  // For one who visits the NPCs in order, and has come to this one.
  void prefetch_ahead(NpcId npc) const {
    if (index(npc) + 8 >= schedules_.size()) return;
    prefetch(schedules_[index(npc) + 8].in_force.get(), sizeof(Plan));
    if (const auto& sooner = schedules_[index(npc) + 4].in_force) prefetch(sooner->activities.data(), 320);
  }
  [[nodiscard]] bool is_current(NpcId npc) const { return schedules_[index(npc)].date == context_.today(); }
  // The model's stored plan for that date, or else the fallback. Notices, the season and gatherings are left out.
  [[nodiscard]] Plan planned(NpcId npc, Date date) const;
  // The season's tag, the notices and the blocks.
  [[nodiscard]] planner::Disruptions disruptions(NpcId npc, Date date) const;
  // Each gathering of that date that the NPC knows of, and whether its day has room for it.
  [[nodiscard]] std::vector<planner::Attendance> attendance(NpcId npc, Date date) const;
  [[nodiscard]] std::size_t reused_count() const { return reused_; }
  [[nodiscard]] std::size_t count(Source source) const { return counts_[index(source)]; }

  void start_day(NpcId npc);
  void clear(NpcId npc);
  // Lays the notices and gatherings, as they are now, over the rest of the day. False if that changes nothing.
  bool apply_news(NpcId npc);
  // Puts a model's plan in from `minute` on, and stores it.
  void take_over(NpcId npc, const PlanDraft& draft, int minute, bool revision);
  // The same with one of its past days. False if it has none.
  bool reuse(NpcId npc, int minute);

  // Only a day that news has changed is written, since its past cannot be worked out again.
  void write_checkpoint(JsonWriter& out, NpcId npc) const;
  // Starts its day.
  void resume(NpcId npc, const Json& checkpoint);

  // Takes an NPC's schedule away for an edited town, unless the edit has spoilt it.
  [[nodiscard]] std::optional<Schedule> translate(NpcId npc, const TownDiff& diff);
  void install(NpcId npc, Schedule schedule);

 private:
  [[nodiscard]] Plan fallback(NpcId npc, Date date) const;
  [[nodiscard]] Plan disrupted(NpcId npc, Plan plan) const;
  void put_in(NpcId npc, const PlanDraft& draft, int minute, bool revision, bool is_reused);

  WorldContext& context_;
  const society::Society& society_;
  const Notices& notices_;
  const Gatherings& gatherings_;
  const Blocks& blocks_;
  StoredPlans& stored_;
  std::vector<Schedule>& schedules_;
  std::array<std::size_t, 3>& counts_;
  std::size_t& reused_;
};

}  // namespace world_npc::executor
