#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "dream/economy.h"
#include "dream/tick.h"
#include "town/ledger.h"

// Whoever buys, works or carries: a resident or an NPC.
namespace world_npc::dream {

// The ledger's account. Account here is the statement that opens one.
using Purse = world_npc::Account;

// It drains steadily, so it is worked out from the last meal or effort.
struct Satiety {
  static constexpr double kFull = 100;

  double value = kFull;
  Millis since = 0;
  double drain_per_s = 0;

  // In millionths, so that 40 less 100 times 0.05 is 35.
  [[nodiscard]] double at(Millis now) const {
    const double drained = drain_per_s * static_cast<double>(std::max<Millis>(0, now - since)) / 1000;
    return std::round(std::max(0.0, value - drained) * 1e6) / 1e6;
  }
  void add(double change, Millis now) { *this = {std::clamp(at(now) + change, 0.0, kFull), now, drain_per_s}; }
};

// What has been completed in one economy.
struct Deeds {
  Goods tasks;         // By the task's id.
  Goods shared_meals;  // By the NPC's id.

  friend bool operator==(const Deeds&, const Deeds&) = default;
};

// What a task holds until it ends, and who gets it back if it fails. It names them by id, to outlast an edit.
struct Escrow {
  std::int64_t credits = 0;
  Goods goods;
  std::string payer;     // A market.
  std::string supplier;  // A market; empty for the party's own bag.

  friend bool operator==(const Escrow&, const Escrow&) = default;
};

struct SeatRef {
  std::size_t placement = 0;
  std::size_t seat = 0;  // In its object's seats.

  friend bool operator==(const SeatRef&, const SeatRef&) = default;
};

inline constexpr std::array<std::string_view, 4> kTaskKindNames{"work", "delivery", "repair", "shared_meal"};
[[nodiscard]] inline std::string_view name_of(TaskKind kind) { return kTaskKindNames[static_cast<std::size_t>(kind)]; }

struct Task {
  TaskKind kind = TaskKind::work;
  std::size_t job = 0;  // In the economy's list of that kind.
  Escrow escrow;
  Millis due = kNever;      // Once the work itself has begun.
  Millis expires = kNever;  // For a shared meal.
  std::size_t target = 0;   // The collider that a repair has claimed, or the account of a shared meal's guest.
  SeatRef host_seat;
  SeatRef guest_seat;
  std::optional<Millis> absent_since;  // For a resident who is on no map. Not stored.
};

struct Party {
  Purse purse;  // Its satiety is not kept up.
  Satiety satiety;
  Deeds deeds;
  std::optional<Task> task;
};

[[nodiscard]] const std::string& id_of(const Economy& economy, TaskKind kind, std::size_t job);
[[nodiscard]] std::optional<std::size_t> find_job(const Economy& economy, TaskKind kind, std::string_view id);
[[nodiscard]] std::size_t count_jobs(const Economy& economy, TaskKind kind);
[[nodiscard]] bool has_reached(const Economy& economy, const Deeds& deeds, const Milestone& milestone);
[[nodiscard]] std::vector<std::string> milestones_reached(const Economy& economy, const Deeds& deeds);

// What the job puts in escrow.
[[nodiscard]] Escrow terms_of(const Economy& economy, TaskKind kind, std::size_t job);

[[nodiscard]] inline Millis to_millis(double seconds) { return std::llround(seconds * 1000); }
// As milliseconds since midnight.
[[nodiscard]] inline std::int64_t time_of_day(double hour) { return std::llround(hour * 60 * kMsPerMinute); }
[[nodiscard]] bool is_open(const Hours& hours, std::int64_t ms_since_midnight);

}  // namespace world_npc::dream
