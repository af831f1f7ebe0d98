#pragma once

#include <memory>
#include <optional>

#include "executor/state/systems.h"

namespace world_npc::executor {

// What commands act on: the systems, and what outlasts them. `world->` reaches the systems.
class WorldState {
 public:
  WorldState(Start& start, const SavedClock& saved);

  Systems* operator->() const { return systems_.get(); }
  Systems& operator*() const { return *systems_; }
  [[nodiscard]] const std::shared_ptr<const Town>& town() const { return systems_->context.shared_town; }
  [[nodiscard]] WorldTime now() const { return systems_->context.now(); }
  [[nodiscard]] const Calendar& calendar() const { return systems_->context.calendar(); }
  [[nodiscard]] Pace pace() const;
  [[nodiscard]] Answer<NpcId> find_npc(std::string_view id) const { return look_up_npc(*town(), id); }

  void rebuild(std::shared_ptr<const Town> town, const Calendar& calendar, WorldTime now, Rebuild how,
               std::optional<MapId> starts_over = {});
  // Builds the town from the records alone, at the clock's time. Residents stay where they are.
  void take_up_records(const std::shared_ptr<const Town>& town, const SavedClock& clock);
  // Moves the calendar on, and not world time.
  void skip_to(const Calendar& calendar);
  void update(TownUpdate::Work work) { systems_->update.begin(work, pace()); }

  // `as_undo` makes the clock, as it stands, the way back from the skip or pause that follows.
  void save_clock(bool as_undo = false);
  void take_output(Output& output);

  double time_scale;
  bool is_frozen;
  std::shared_ptr<const Town> town_before_load;  // In case the load must be taken back.
  std::shared_ptr<Groundwork> groundwork;        // For the next rebuild, if it is between these towns.

 private:
  [[nodiscard]] bool needs_more_seq() const;
  [[nodiscard]] Pace pace_of(const Calendar& calendar) const;
  void build_from_records(const std::shared_ptr<const Town>& town, const Calendar& calendar, WorldTime now,
                          Rebuild how);
  void switch_to(std::unique_ptr<Systems> next);

  LastingState lasting_;
  std::uint64_t seq_ceiling_ = 0;
  std::unique_ptr<Systems> systems_;
};

// Without a reading, a game clock starts where the town says.
[[nodiscard]] Calendar calendar_of(const Town& town, WorldTime now, std::optional<CalendarTime> game_reading,
                                   bool paused);

}  // namespace world_npc::executor
