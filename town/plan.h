#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/ids.h"
#include "base/label.h"
#include "base/time.h"
#include "worldgraph/location.h"

namespace world_npc {

// Only an action can be `talk`; plans use the six before it.
enum class ActivityKind : std::uint8_t { work, eat, social, leisure, rest, sleep, talk };
inline constexpr std::array<std::string_view, 6> kActivityKindNames{"work",    "eat",  "social",
                                                                    "leisure", "rest", "sleep"};

[[nodiscard]] constexpr std::string_view name_of(ActivityKind kind) {
  return kind == ActivityKind::talk ? "talk" : kActivityKindNames[index(kind)];
}

[[nodiscard]] constexpr std::optional<ActivityKind> activity_kind_named(std::string_view name) {
  for (std::size_t kind = 0; kind < kActivityKindNames.size(); ++kind) {
    if (kActivityKindNames[kind] == name) return id_at<ActivityKind>(kind);
  }
  return std::nullopt;
}

// Who made a plan or a line.
enum class Source : std::uint8_t { fallback, model, program, game, ambient };

[[nodiscard]] constexpr std::string_view name_of(Source source) {
  return std::array{"fallback", "model", "program", "game", "ambient"}[index(source)];
}

inline constexpr std::size_t kMaxTitleCharacters = 120;
inline constexpr std::size_t kMaxGoalCharacters = 200;

struct Activity {
  Stretch time;
  LocationId location{};  // None in a placement's plan.
  ActivityKind kind = ActivityKind::rest;
  Label title;

  friend bool operator==(const Activity&, const Activity&) = default;
};

// In order, from 00:00 to 24:00 with no gap or overlap.
using Day = std::vector<Activity>;

[[nodiscard]] inline const Activity& activity_at(const Day& day, int minute) {
  for (const Activity& activity : day) {
    if (minute < activity.time.end) return activity;
  }
  return day.back();
}

struct Plan {
  Date date{};
  Source source = Source::fallback;
  bool is_reused = false;  // A model wrote it for an earlier day.
  Label goal;
  Day activities;

  friend bool operator==(const Plan&, const Plan&) = default;
};

// A plan from a model or from storage. It goes by text ids, since the town may have been edited meanwhile.
struct PlanDraft {
  struct Entry {
    Stretch time;
    std::string location_id;
    ActivityKind kind = ActivityKind::rest;
    std::string title;
  };

  std::string goal;
  std::vector<Entry> entries;  // They may leave gaps. Where they overlap, the later one wins.
};

}  // namespace world_npc
