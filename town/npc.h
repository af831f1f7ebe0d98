#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/ids.h"
#include "base/label.h"
#include "town/authored.h"
#include "town/lines.h"
#include "town/mind.h"
#include "town/plan.h"

namespace world_npc {

inline constexpr std::array<std::string_view, 7> kWeekdayNames{"mon", "tue", "wed", "thu", "fri", "sat", "sun"};

struct RoutineEntry {
  static constexpr std::uint8_t kEveryDay = 0x7F;

  Activity activity;              // An end at or before the start falls on the next day.
  std::uint8_t days = kEveryDay;  // A bit for each weekday on which it starts, Monday lowest.
  bool fixed = false;             // A model may not change it.
  Label when;                     // Applies only under a notice with this tag, if not empty.

  // What it covers of a day: the part left over from the night before, and the part that starts on it.
  [[nodiscard]] std::array<Stretch, 2> stretches_on(int weekday) const {
    const auto starts_on = [&](int day) { return (days >> day & 1) != 0; };
    const auto [start, end] = activity.time;
    const bool crosses_midnight = end <= start;
    return {{{0, crosses_midnight && starts_on((weekday + 6) % 7) ? end : 0},
             {start, !starts_on(weekday) ? start : (crosses_midnight ? kMinutesPerDay : end)}}};
  }
};

enum class Planning : std::uint8_t { model, routine };

struct Npc {
  // What every action reads comes first, to share a cache line.
  std::uint64_t id_hash = 0;  // Seeds its variety, which so survives edits to other NPCs.
  double speed = 90;          // Pixels a second.
  std::uint32_t range = 0;    // In Town::ranges.
  LocationId home{};          // A placement has none.
  std::optional<LocationId> work;
  std::optional<NodeId> spot;  // One of home's, kept for it.
  bool stationary = false;
  bool present = true;
  bool is_removed = false;  // By the game. It is in no list, and others only remember it.
  bool has_job = true;      // With no `work`, one is picked for it.
  Planning planning = Planning::model;
  std::vector<RoutineEntry> routine;
  std::shared_ptr<const Authored> authored;  // Null for most.

  std::string id;
  std::string name;
  std::string role;
  Label personality;
  double radius = 12;
  std::uint32_t caller_rank = 0;  // Its turn among its range's callers.
  std::vector<StockLine> lines;
  Label meta;                              // The game's own JSON, or empty. Never shown to a model.
  std::shared_ptr<const Mind> given_mind;  // Null for most.

  [[nodiscard]] const Mind& mind() const {
    static const Mind none;
    return given_mind ? *given_mind : none;
  }
  // Whether its fallback day is the author's, and not made up from the tags of places.
  [[nodiscard]] bool has_routine() const {
    return std::ranges::any_of(routine, [](const RoutineEntry& entry) { return entry.when.empty(); });
  }
  // Whether its made-up days take it to see those who cannot leave their place.
  [[nodiscard]] bool pays_calls() const { return !stationary && present && !has_routine(); }
  // Whether a Dream scene drives it, in place of a plan.
  [[nodiscard]] bool is_placed() const { return home == kNo<LocationId>; }
};

}  // namespace world_npc
