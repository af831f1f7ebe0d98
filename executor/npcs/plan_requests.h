#pragma once

#include <array>
#include <deque>
#include <optional>
#include <vector>

#include "base/random.h"
#include "executor/core/residents.h"
#include "executor/npcs/motion.h"
#include "executor/npcs/outlooks.h"
#include "executor/npcs/recollections.h"

namespace world_npc::executor {

// Which NPCs want the model, and in what order. Jobs are taken one at a time, as the model has room, so that a large
// town costs a queue of ids and not of prompts, and each prompt is made from the state at its turn.
class PlanRequests {
 public:
  // Where a model's answer takes over.
  struct Takeover {
    int minute = 0;
    bool revision = false;
  };

  struct Table;

  PlanRequests(WorldContext& context, Table& table, const Schedules& schedules, const Motion& motion,
               const Residents& residents, const Notices& notices, const Recollections& recollections,
               const StoredPlans& stored, const Outlooks& outlooks);

  // Forgets what was asked for an earlier day, and asks for this one's plan if the NPC has no new one from the model.
  void start_day(NpcId npc);
  // The same, unless it has been done today.
  void keep_up_to_date(NpcId npc);
  void cancel(NpcId npc);
  // For an NPC that an edit has added.
  void make_room();
  // Waits out the cooldown if need be.
  void want_revision(NpcId npc);
  // Moves those waiting on a map to the front, now that a resident is there.
  void hurry(MapId map);

  std::optional<PlanJob> take();
  // Nullopt for an answer that is out of date, or that comes when nothing is left to change.
  std::optional<Takeover> answered(NpcId npc, std::uint64_t ticket);
  // Gives where a past day could take over, if it was the budget that denied the NPC its first plan.
  std::optional<Takeover> failed(NpcId npc, const PlanFailed& failure);
  void retry(std::size_t count);

  [[nodiscard]] std::size_t queued() const { return counts_[index(Step::queued)]; }
  [[nodiscard]] std::size_t asked() const { return counts_[index(Step::asked)]; }
  [[nodiscard]] std::size_t deferred() const { return counts_[index(Step::deferred)]; }
  [[nodiscard]] std::size_t first_plans_wanted() const { return first_plans_wanted_; }
  [[nodiscard]] bool uses_model(NpcId npc) const;
  // Why the NPC has a fallback plan; empty if it has not.
  [[nodiscard]] std::string_view fallback_reason(NpcId npc) const;

  // Keeps the cooldown, and today's request, so that no plan is paid for twice.
  void carry_over(const PlanRequests& before, const TownDiff& diff);

 private:
  enum class Step : std::uint8_t { idle, queued, asked, deferred };
  // New plans go first to those with no day to reuse and those for whom something has changed, near residents.
  enum class Lane : std::uint8_t { near_without, near_changed, without, near, changed, unchanged, revisions };
  static constexpr std::size_t kLanes = index(Lane::revisions) + 1;

  struct Request {
    Date date{INT32_MIN};
    Step step = Step::idle;
    bool revision = false;
    bool has_news = false;  // A revision is wanted that no prompt has yet taken in.
    std::uint8_t failures = 0;
    int from_minute = 0;
    std::uint64_t ticket = 0;
    WorldTime cooldown_ends = 0;
    Label failure;

    [[nodiscard]] bool wants_first_plan() const { return step != Step::idle && !revision; }
  };

  [[nodiscard]] int first_open_minute(NpcId npc, bool revision) const;
  [[nodiscard]] bool is_worth_asking(NpcId npc, const Request& request) const;
  [[nodiscard]] PlanBrief brief(NpcId npc, const Request& request) const;
  [[nodiscard]] Lane lane_for(NpcId npc) const;
  void move(NpcId npc, Step step);
  void settle(NpcId npc);
  void carry_over(NpcId npc, const PlanRequests& before, NpcId was);
  std::optional<NpcId> next_in_line();

  WorldContext& context_;
  const Schedules& schedules_;
  const Motion& motion_;
  const Residents& residents_;
  const Notices& notices_;
  const Recollections& recollections_;
  const StoredPlans& stored_;
  const Outlooks& outlooks_;
  std::vector<Request>& requests_;
  std::array<std::size_t, 4>& counts_;
  std::size_t& first_plans_wanted_;
  std::array<std::vector<NpcId>, kLanes>& lanes_;
  std::deque<NpcId>& deferred_;
  Random order_;
};

struct PlanRequests::Table {
  Table(const Town& town, const Options& options) : requests(options.has_model ? town.npcs.size() : 0) {}

  std::vector<Request> requests;  // Empty without a model.
  std::array<std::size_t, 4> counts{requests.size()};
  std::size_t first_plans_wanted = 0;
  // An NPC whose step has moved on is skipped when its entry comes up.
  std::array<std::vector<NpcId>, kLanes> lanes;
  std::deque<NpcId> deferred;
};

}  // namespace world_npc::executor
