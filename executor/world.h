#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "base/calendar.h"
#include "base/refusal.h"
#include "executor/command.h"
#include "executor/journal.h"
#include "executor/options.h"
#include "executor/reports.h"

namespace world_npc::dream {
struct Driven;
}

namespace world_npc::executor {

struct EconomyView;
struct Parts;
struct SavedClock;
struct SceneView;

struct Start {
  std::shared_ptr<const Town> town;
  Options options;
  std::vector<Record> stored;  // The world's own, and at least those of each resident who has a task.
  WorldTime now = 0;
  std::optional<CalendarTime> game_reading;  // For a game clock, this beats the stored one and the world's own.
  bool is_correction = false;                // See Jump.
  std::uint64_t skipped_seq = 0;             // Beyond what is stored as used.
  double time_scale = 1;                     // Only reported: the caller is what makes time pass.
};

// The running world, as a pure state machine: commands and time go in; events, writes and jobs come out. It has no
// clock, file, thread or unseeded number, so the same start and the same commands give the same events.
// For one thread at a time. A refused command changes nothing.
class World {
 public:
  // The first output has each map's snapshot, then each NPC's plan.
  explicit World(Start start);
  ~World();

  // Fires the timers due by `until`, in order. Returns false, with now() short of `until`, if it stopped after
  // `max_steps` or because there is a new job for the model.
  bool advance(WorldTime until, std::size_t max_steps);
  [[nodiscard]] WorldTime next_due();
  // Since the start. With now(), it fixes a command's place among timers that are due at the same moment.
  [[nodiscard]] std::uint64_t timers_fired() const { return timers_fired_; }
  // Swaps what has been produced into `output`, whose storage is reused.
  void take_output(Output& output);

  void apply(const Jump& command);
  Answer<> apply(const SkipTo& command);
  Answer<> apply(const SetPaused& command);
  void apply(const SetTimeScale& command);
  void apply(const SaveClock& command);

  Answer<std::string> apply(const PostNotice& command);  // Gives its id.
  Answer<> apply(const LiftNotice& command);
  Answer<ErrandSent> apply(const SendOnErrand& command);
  Answer<> apply(const CancelErrand& command);
  Answer<> apply(const SetNpcPresence& command);
  Answer<> apply(const Reload& command);
  void apply(const Undo& command);

  Answer<> apply(const PlaceResident& command);
  void apply(const RemoveResident& command);
  void apply(const LoadResident& command);
  void apply(const UnloadResidents& command);
  Answer<ChatBrief> apply(const BeginChat& command);
  void apply(const EndChat& command);
  Answer<Event> apply(const Speak& command);  // Gives a copy of its npc_spoke.

  // Gives a copy of its npc_dialog or npc_spoke, or nothing if it draws no line.
  Answer<std::optional<Event>> apply(const Press& command);
  Answer<Event> apply(const Choose& command);  // Gives a copy of its npc_dialog.
  void apply(const EndDialog& command);
  Answer<Account> apply(const AdjustAccount& command);
  void apply(const EraseBelongings& command);

  // Their answers' types are in scenes/reports.h.
  Answer<dream::Driven> apply(const Drive& command);
  Answer<> apply(const Trade& command);
  Answer<std::optional<Point>> apply(const Respawn& command);  // Gives the spawn point, if the scene has one.
  Answer<> apply(const StartOver& command);

  std::optional<PlanJob> apply(const TakePlanJob& command);
  void apply(const PlanAnswered& command);
  void apply(const PlanFailed& command);
  void apply(const RetryPlans& command);
  void apply(const EncounterWritten& command);

  [[nodiscard]] const std::shared_ptr<const Town>& town() const;
  [[nodiscard]] WorldTime now() const;
  [[nodiscard]] const Calendar& calendar() const;
  [[nodiscard]] std::uint64_t seq() const { return journal_.seq(); }
  [[nodiscard]] const Journal& journal() const { return journal_; }
  [[nodiscard]] Pace pace() const;

  [[nodiscard]] Answer<NpcId> find_npc(std::string_view id) const;
  [[nodiscard]] Answer<MapId> find_map(std::string_view id) const;
  [[nodiscard]] View view(NpcId npc) const;
  // Why its plan is the fallback; empty if it is not.
  [[nodiscard]] std::string_view fallback_reason(NpcId npc) const;
  // With the seq of the last event that it includes.
  [[nodiscard]] Event snapshot(MapId map) const;
  [[nodiscard]] const Resident* resident(std::string_view user_id) const;
  [[nodiscard]] Answer<NpcId> gate(std::string_view npc_id, std::string_view user_id) const;
  [[nodiscard]] Holdings holdings(const std::string& user_id) const;
  [[nodiscard]] std::vector<std::string> residents_with_tasks() const;
  [[nodiscard]] bool has_task(std::string_view user_id) const;
  [[nodiscard]] SceneView scene(MapId map) const;
  [[nodiscard]] EconomyView economy(MapId map) const;
  // Whether a write that a timer made must be taken back with an earlier one that failed: it may spend what that gave.
  [[nodiscard]] static bool falls_with_earlier_writes(const Record& record);
  // The kind of record that a resident with a task has.
  [[nodiscard]] static std::string_view task_kind();
  // StartOver changes the records of these kinds, as after_start_over says. Its caller does so for those not loaded.
  [[nodiscard]] static std::array<std::string_view, 2> kinds_that_start_over();
  [[nodiscard]] static Record after_start_over(Record record, const Town& town, MapId map);
  // Whether Dream has a clock and states for SaveClock to write.
  [[nodiscard]] bool runs_programs() const;
  [[nodiscard]] std::vector<Notice> notices() const;
  [[nodiscard]] std::vector<PastEncounter> encounters() const;  // The latest first.
  [[nodiscard]] Census census() const;

 private:
  enum class Rebuild { carrying_on, as_jump, as_correction };

  World(Start& start, const SavedClock& saved);

  void fire();
  void save_clock(bool as_undo);
  void rebuild(std::shared_ptr<const Town> town, const Calendar& calendar, WorldTime now, Rebuild how,
               std::optional<MapId> starts_over = {});

  Options options_;
  double time_scale_;
  Journal journal_;
  std::uint64_t seq_ceiling_ = 0;
  std::uint64_t timers_fired_ = 0;
  std::unique_ptr<Parts> parts_;
};

}  // namespace world_npc::executor
