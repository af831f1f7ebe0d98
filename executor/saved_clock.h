#pragma once

#include <optional>
#include <span>

#include "base/calendar.h"
#include "town/record.h"

namespace world_npc::executor {

// Where time and the sequence had got to. It is written with every other change.
struct SavedClock {
  static constexpr std::string_view kKind = "clock";
  static constexpr std::string_view kKey = "world";

  WorldTime now = 0;
  // No number above this has been used. It is stored far ahead of need, so a crash can never repeat one.
  std::uint64_t seq_ceiling = 0;
  std::optional<CalendarTime> game_reading;
  bool paused = false;

  [[nodiscard]] static std::optional<SavedClock> find_in(std::span<const Record> records);
  [[nodiscard]] Record to_record() const;
};

}  // namespace world_npc::executor
