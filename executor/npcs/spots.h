#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/prefetch.h"
#include "town/town.h"

namespace world_npc::executor {

// How many NPCs stand on, or are heading for, each standing spot.
class Spots {
 public:
  explicit Spots(const Town& town);

  // The NPC's own spot, or else a free one, or else the least crowded. Another NPC's is the last choice.
  [[nodiscard]] NodeId choose(const Npc& npc, LocationId place) const;
  // Whether the NPC, which has taken `spot`, shares it while the place has a free one.
  [[nodiscard]] bool could_spread_out(const Npc& npc, LocationId place, NodeId spot) const;
  [[nodiscard]] std::optional<NodeId> any_free(LocationId place, std::uint64_t draw) const;
  [[nodiscard]] bool is_kept(NodeId spot) const { return crowds_[index(spot)].count >= kKept; }
  // The last NPC to have taken it, who may since have left. None if no one has.
  [[nodiscard]] NpcId last_at(NodeId spot) const { return crowds_[index(spot)].last; }

  [[nodiscard]] std::span<const NodeId> of(LocationId place) const {
    return {spots_.data() + starts_[index(place)], spots_.data() + starts_[index(place) + 1]};
  }
  void prefetch_crowd(NodeId spot) const { prefetch(&crowds_[index(spot)]); }

  void keep(const Npc& npc, bool is_kept) {
    if (npc.spot) crowds_[index(*npc.spot)].count = crowds_[index(*npc.spot)].count % kKept + (is_kept ? kKept : 0);
  }
  void take(NodeId spot, NpcId npc) { crowds_[index(spot)] = {crowds_[index(spot)].count + 1, npc}; }
  void release(NodeId spot) { --crowds_[index(spot)].count; }
  void release_all() {
    for (Crowd& crowd : crowds_) crowd.count -= crowd.count % kKept;
  }

 private:
  struct Crowd {
    std::uint32_t count = 0;
    NpcId last = kNo<NpcId>;
  };

  // Added to the count of a spot that is kept for one NPC, so that it always looks the most crowded.
  static constexpr std::uint32_t kKept = 1U << 30;

  // Every place's spots, side by side: reading them from the town would cost a large one two cache misses.
  std::vector<NodeId> spots_;
  std::vector<std::uint32_t> starts_{0};
  std::vector<Crowd> crowds_;
};

}  // namespace world_npc::executor
