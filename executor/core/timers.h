#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/ids.h"
#include "base/time.h"

namespace world_npc::executor {

// Timers due at the same moment fire in this order. Those before `action` belong to the town; the rest to an NPC.
enum class Alarm : std::uint8_t {
  update,
  notices,
  sweep,
  scenes,
  dialogs,
  holds,
  promises,
  happenings,
  invitations,
  beliefs,
  ties,
  crowds,
  action,
  revision,
  encounter,
  program,
  errand
};
inline constexpr std::size_t kAlarmKinds = index(Alarm::errand) + 1;
inline constexpr std::size_t kTownAlarms = index(Alarm::action);

// Each NPC's next moments: one timer of each kind at most.
class Timers {
 public:
  struct Due {
    WorldTime at = kNever;
    Alarm alarm{};
    NpcId npc{};
  };

  static constexpr std::size_t kLookahead = 12;

  explicit Timers(std::size_t npc_count) { make_room(npc_count); }

  // Only for speed: it says which timers are near.
  void note_time(WorldTime now);

  void make_room(std::size_t npc_count);

  // Replaces the earlier timer of that kind. kNever cancels it.
  void set(Alarm alarm, NpcId npc, WorldTime at);
  void set(Alarm alarm, WorldTime at) { set(alarm, NpcId{}, at); }

  void cancel_the_towns() { std::fill_n(due_.begin(), kTownAlarms, kNever); }

  // Unless it is already due sooner.
  void set_sooner(Alarm alarm, NpcId npc, WorldTime at) { set(alarm, npc, std::min(at, due_[slot(alarm, npc)])); }

  [[nodiscard]] WorldTime due(Alarm alarm, NpcId npc) const { return due_[slot(alarm, npc)]; }

  // kNever if none is set.
  [[nodiscard]] WorldTime next_at();
  // next_at() must have found one.
  Due pop();
  // Whose timer is likely to fire this many after the next, up to kLookahead - 1. Only a hint: it may yet be replaced.
  [[nodiscard]] NpcId upcoming(std::size_t turns) const {
    return turns < soon_.size() ? id_at<NpcId>(soon_[soon_.size() - 1 - turns] & UINT32_MAX) : kNo<NpcId>;
  }

 private:
  // Time, kind and NPC in one integer, which orders them in one comparison.
  using Entry = unsigned __int128;

  [[nodiscard]] std::size_t slot(Alarm alarm, NpcId npc) const {
    return index(alarm) < kTownAlarms ? index(alarm) : kTownAlarms + (index(alarm) - kTownAlarms) * room_ + index(npc);
  }
  [[nodiscard]] bool is_live(Entry entry) const;
  void put_later(Entry entry);
  void open_next_bucket();
  void drop_replaced();

  // A replaced timer stays until it surfaces; `due_` tells which are still meant.
  std::vector<Entry> soon_;   // The first few, the earliest last.
  std::vector<Entry> later_;  // The rest, as a quad_heap.
  // A city's heap would not fit the cache, so those due in the next day or so wait unsorted, in a ring of a few seconds
  // to a bucket. Empty in a town.
  std::vector<std::vector<Entry>> buckets_;
  std::size_t in_buckets_ = 0;
  WorldTime last_opened_ = 0;  // The number of the last bucket to have joined the heap.
  std::vector<WorldTime> due_;
  std::size_t room_ = 0;  // In NPCs.
};

}  // namespace world_npc::executor
