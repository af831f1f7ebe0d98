#pragma once

#include <cstdint>
#include <vector>

#include "base/ids.h"
#include "base/time.h"

namespace world_npc::executor {

// Timers due at the same moment fire in this order. The first two belong to the town; the rest to an NPC.
enum class Alarm : std::uint8_t { notices, sweep, action, revision, encounter, program };
inline constexpr std::size_t kAlarmKinds = 6;

// Each NPC's next moments: one timer of each kind at most.
class Timers {
 public:
  struct Due {
    WorldTime at = kNever;
    Alarm alarm{};
    NpcId npc{};
  };

  explicit Timers(std::size_t npc_count);

  // Replaces the earlier timer of that kind. kNever cancels it.
  void set(Alarm alarm, NpcId npc, WorldTime at);
  void set(Alarm alarm, WorldTime at) { set(alarm, NpcId{}, at); }

  // kNever if none is set.
  [[nodiscard]] WorldTime next_at();
  // next_at() must have found one.
  Due pop();

 private:
  // Time, kind and NPC in one integer, which orders them in one comparison.
  using Entry = unsigned __int128;

  [[nodiscard]] bool is_live(Entry entry) const;

  // A replaced timer stays in the heap until it surfaces; `due_` tells which are still meant.
  std::vector<Entry> heap_;
  std::vector<WorldTime> due_;
  std::size_t npc_count_;
};

}  // namespace world_npc::executor
