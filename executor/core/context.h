#pragma once

#include <cassert>
#include <memory>

#include "base/calendar.h"
#include "base/diagnostic.h"
#include "base/refusal.h"
#include "executor/commands.h"
#include "executor/core/record_cache.h"
#include "executor/core/timers.h"

namespace world_npc::executor {

// What outlasts a jump or a reload.
struct LastingState {
  Options options;
  std::uint64_t seq = 0;
  Output output;
  RecordCache records;
};

enum class Rebuild {
  carrying_on,
  resuming,  // From the records and the checkpoint of this very moment.
  as_jump,
  as_correction
};

// What every system uses: the town, the time, the timers, the records and the output.
class WorldContext {
 public:
  WorldContext(std::shared_ptr<const Town> loaded, LastingState& lasting, Timers& queue, const Calendar& calendar,
               WorldTime now, Rebuild how)
      : shared_town(std::move(loaded)),
        options(lasting.options),
        records(lasting.records),
        output(lasting.output),
        timers(queue),
        keeps_later_orders(how == Rebuild::as_correction),
        carries_on(how == Rebuild::carrying_on || how == Rebuild::resuming),
        seq_(lasting.seq),
        calendar_(calendar) {
    move_to(now);
    timers.note_time(now);
  }

  void move_to(WorldTime time) {
    assert(time >= now_);
    now_ = time;
    progress_ = calendar_.progress(time);
  }
  // The new calendar must read the same at this moment.
  void set_calendar(const Calendar& calendar) { calendar_ = calendar; }

  [[nodiscard]] const Town& town() const { return *shared_town; }
  [[nodiscard]] const std::string& world_id() const { return options.world_id.empty() ? town().id : options.world_id; }
  [[nodiscard]] bool is_a_city() const { return town().npcs.size() > options.largest_town; }
  [[nodiscard]] WorldTime now() const { return now_; }
  [[nodiscard]] const Calendar& calendar() const { return calendar_; }
  // As plans count it: see Calendar::progress.
  [[nodiscard]] CalendarTime time() const { return progress_; }
  [[nodiscard]] Date today() const { return progress_.date(); }
  [[nodiscard]] int minute() const { return progress_.minute(); }
  // Never in the past.
  [[nodiscard]] WorldTime when(CalendarTime target) const { return std::max(now_, calendar_.when(target)); }
  // The same, but as if a paused clock ran on from now.
  [[nodiscard]] WorldTime expected(CalendarTime target) const {
    const auto& clock = calendar_.game_clock();
    return clock ? Calendar(town().zone, GameClock{clock->day_length_minutes, now_, progress_}).when(target)
                 : calendar_.when(target);
  }

  // Events, versions, tickets and generated ids all draw on this one sequence.
  std::uint64_t next_seq() { return ++seq_; }
  [[nodiscard]] std::uint64_t seq() const { return seq_; }

  template <class What>
  void emit(MapId map, What&& what) {
    assert(index(map) < town().graph.maps().size());
    output.events.push_back({next_seq(), now_, &town(), map, std::forward<What>(what)});
  }

  // An edit to an NPC replaces it, so point into town().unedited() for longer than a command.
  std::shared_ptr<const Town> shared_town;
  const Options options;
  RecordCache& records;
  Output& output;
  Timers& timers;
  // Whether a stored notice or errand that is dated later than now is brought forward, or dropped.
  const bool keeps_later_orders;
  const bool carries_on;  // No time has passed unseen since the systems before.

 private:
  std::uint64_t& seq_;
  Calendar calendar_;
  WorldTime now_ = INT64_MIN;
  CalendarTime progress_;
};

// Resolves an id that a command gave. `what` is "NPC", "map" or "location".
template <class Id>
[[nodiscard]] Answer<Id> look_up(const IdIndex<Id>& ids, std::string_view id, std::string_view what) {
  if (const auto found = ids.find(id)) return *found;
  return refuse(refused::kNotFound, "no " + std::string(what) + " has the id " + in_quotes(id));
}

[[nodiscard]] inline Answer<NpcId> look_up_npc(const Town& town, std::string_view id) {
  auto npc = look_up(town.npc_ids, id, "NPC");
  if (npc || !town.member_ids.find(id)) return npc;
  return refuse(refused::kConflict, in_quotes(id) + " is one of a crowd, which can only be looked at");
}

}  // namespace world_npc::executor
