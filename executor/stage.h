#pragma once

#include <memory>

#include "base/calendar.h"
#include "base/diagnostic.h"
#include "base/refusal.h"
#include "executor/journal.h"
#include "executor/options.h"
#include "executor/timers.h"

namespace world_npc::executor {

// What every part of the executor stands on: the town, the time, the timers and the way out.
class Stage {
 public:
  Stage(std::shared_ptr<const Town> loaded, const Options& chosen, Journal& way_out, const Calendar& calendar,
        WorldTime now, bool is_correction)
      : shared_town(std::move(loaded)),
        options(chosen),
        journal(way_out),
        timers(town.npcs.size()),
        keeps_later_orders(is_correction),
        calendar_(calendar) {
    move_to(now);
  }

  void move_to(WorldTime time) {
    now_ = time;
    progress_ = calendar_.progress(time);
  }
  // The new calendar must read the same at this moment.
  void set_calendar(const Calendar& calendar) { calendar_ = calendar; }

  [[nodiscard]] WorldTime now() const { return now_; }
  [[nodiscard]] const Calendar& calendar() const { return calendar_; }
  // As plans count it: see Calendar::progress.
  [[nodiscard]] CalendarTime time() const { return progress_; }
  [[nodiscard]] Date today() const { return progress_.date(); }
  [[nodiscard]] int minute() const { return progress_.minute(); }
  // Never in the past.
  [[nodiscard]] WorldTime when(CalendarTime target) const { return std::max(now_, calendar_.when(target)); }

  template <class What>
  void emit(MapId map, What&& what) {
    journal.output.events.push_back({journal.next_seq(), now_, &town, map, std::forward<What>(what)});
  }

  const std::shared_ptr<const Town> shared_town;
  const Town& town = *shared_town;
  const Options options;
  Journal& journal;
  Timers timers;
  // Whether a stored notice or errand that is dated later than now is brought forward, or dropped.
  const bool keeps_later_orders;

 private:
  Calendar calendar_;
  WorldTime now_ = 0;
  CalendarTime progress_;
};

// Resolves an id that a command gave. `what` is "NPC", "map" or "location".
template <class Id>
[[nodiscard]] Answer<Id> look_up(const IdIndex<Id>& ids, std::string_view id, std::string_view what) {
  if (const auto found = ids.find(id)) return *found;
  return refuse(refused::kNotFound, "no " + std::string(what) + " has the id " + in_quotes(id));
}

}  // namespace world_npc::executor
