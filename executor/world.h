#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "executor/commands.h"
#include "executor/events.h"
#include "executor/records.h"
#include "executor/reports.h"

namespace world_npc::executor {

// In executor/scene_reports.h.
struct EconomyView;
struct SceneView;

struct Groundwork;
struct Systems;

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
  // Whether a pause, a skip or a block has yet to reach some of a city's NPCs. Its timers are due now.
  [[nodiscard]] bool is_updating() const;
  // Swaps what has been produced into `output`, whose storage is reused.
  void take_output(Output& output);

  // executor/commands.h has each command and what it gives.
  template <std::convertible_to<Command> Some>
  auto apply(const Some& command) {
    return command.run(*state_);
  }

  // Any thread may call the result, to do beforehand most of the work of a Reload. Offering that changes no outcome.
  [[nodiscard]] std::function<std::shared_ptr<Groundwork>(const std::shared_ptr<const Town>&)> groundwork_maker() const;
  void offer(std::shared_ptr<Groundwork> groundwork);

  [[nodiscard]] const std::shared_ptr<const Town>& town() const;
  [[nodiscard]] const std::string& id() const;
  [[nodiscard]] WorldTime now() const;
  [[nodiscard]] const Calendar& calendar() const;
  // When the calendar will read that, if it runs on from now.
  [[nodiscard]] WorldTime expected(CalendarTime time) const;
  [[nodiscard]] std::uint64_t seq() const;
  // As it is to be stored. Null if there is none, or it is that of a resident who is not loaded.
  [[nodiscard]] const Record* record(std::string_view kind, std::string_view key) const;
  [[nodiscard]] std::vector<Record> records(std::string_view kind) const;
  [[nodiscard]] Pace pace() const;

  [[nodiscard]] Answer<NpcId> find_npc(std::string_view id) const;
  [[nodiscard]] Answer<MapId> find_map(std::string_view id) const;
  // Also of one of Town::members.
  [[nodiscard]] View view(NpcId npc) const;
  // Why its plan is the fallback; empty if it is not.
  [[nodiscard]] std::string_view fallback_reason(NpcId npc) const;
  // With the seq of the last event that it includes.
  [[nodiscard]] Event snapshot(MapId map) const;
  [[nodiscard]] const Resident* resident(std::string_view user_id) const;
  [[nodiscard]] Answer<NpcId> gate(std::string_view npc_id, std::string_view user_id) const;
  [[nodiscard]] Holdings holdings(const std::string& user_id) const;
  // Whether they own a record of kKindsThatKeepLoaded.
  [[nodiscard]] bool needs_records_of(const std::string& user_id) const;
  // The NPC is present. `user_id` may be empty.
  [[nodiscard]] ChatBrief chat_brief(NpcId npc, const std::string& user_id) const;
  // Empty unless the NPC is present and the resident is on a map.
  [[nodiscard]] Regard regard(std::string_view npc_id, const std::string& user_id) const;
  [[nodiscard]] int liking(NpcId npc, const std::string& user_id) const;
  [[nodiscard]] std::vector<Standing> standings(const std::string& user_id) const;
  [[nodiscard]] MindView mind(NpcId npc) const;
  [[nodiscard]] std::vector<std::shared_ptr<const Happening>> happenings() const;  // Oldest first.
  [[nodiscard]] Answer<HappeningView> happening(std::string_view id) const;
  [[nodiscard]] const Year& year() const;
  [[nodiscard]] std::vector<Promise> promises_by(NpcId npc) const;
  [[nodiscard]] std::vector<Promise> promises_to(const std::string& user_id) const;
  [[nodiscard]] conditions::Flags world_flags() const;
  [[nodiscard]] SceneView scene(MapId map) const;
  [[nodiscard]] EconomyView economy(MapId map) const;
  // Whether Dream has a clock and states for SaveClock to write.
  [[nodiscard]] bool runs_programs() const;
  [[nodiscard]] std::map<std::string, Polygon> blocks(MapId map) const;
  [[nodiscard]] std::vector<Notice> notices() const;
  [[nodiscard]] std::vector<PastEncounter> encounters() const;  // The latest first.
  [[nodiscard]] Census census() const;

 private:
  [[nodiscard]] Systems& systems() const;
  void fire();

  std::unique_ptr<WorldState> state_;
  std::uint64_t timers_fired_ = 0;
};

}  // namespace world_npc::executor
