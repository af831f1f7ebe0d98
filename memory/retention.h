#pragma once

#include "storage/tables.h"

// How much is kept, and what goes first.
namespace world_npc::memory {

inline constexpr std::int64_t kKeptMs = 30 * kMsPerDay;  // Kept events, and the answers to what paid or raised one.
inline constexpr std::int64_t kMaxOtherReceipts = 100'000;

// Each is at least 1.
struct TurnLimits {
  std::int64_t for_each_pair = 2000;
  std::int64_t in_all = 1'000'000;
};

// Past the pair's limit its oldest turns go. Past the store's, stock replies go, and then the oldest turns of whoever
// has most. Summaries stay.
inline void add_turns(storage::Tables& tables, const Pair& pair, const std::vector<Turn>& turns,
                      const TurnLimits& limits = {}) {
  constexpr std::int64_t kExtraDrops = 16;  // A store whose limit was lowered shrinks by this many turns a write.
  tables.add_turns(pair, turns, limits.for_each_pair);
  const std::int64_t excess = std::min(tables.turns_over(limits.in_all), std::ssize(turns) + kExtraDrops);
  for (std::int64_t dropped = 0; dropped < excess; ++dropped) {
    if (!tables.drop_oldest_stock_reply()) tables.drop_oldest_turn_of_largest_holder();
  }
}

}  // namespace world_npc::memory
