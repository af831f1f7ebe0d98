#pragma once

#include <map>
#include <unordered_map>

#include "executor/commands.h"
#include "executor/core/context.h"
#include "worldgraph/router.h"

namespace world_npc::executor {

// What the game has put in the way. It has the router that keeps clear of it, and knows what each NPC is cut off from.
class Blocks {
 public:
  static constexpr std::size_t kMax = 1000;

  // A router that has blocks has the stored ones.
  Blocks(WorldContext& context, Router& router);

  Answer<> set(const SetBlock& command);

  [[nodiscard]] bool empty() const { return router_.closed().empty(); }
  [[nodiscard]] std::map<std::string, Polygon> on(MapId map) const;
  [[nodiscard]] Router& router() { return router_; }

  // Until this is said, an NPC counts as being on its home's side of every block. True if it is cut off from other
  // places than when this was last said.
  bool note_side(NpcId npc, NodeId node);
  void forget_side(NpcId npc) { sides_.erase(npc); }
  // Sorted. Valid until the blocks or its side change.
  [[nodiscard]] std::span<const LocationId> cut_off(NpcId npc) const;

 private:
  using Places = std::shared_ptr<const std::vector<LocationId>>;

  [[nodiscard]] const Places& cut_off_from(NpcId npc, NodeId node) const;
  void close_lanes(MapId map);

  WorldContext& context_;
  Router& router_;
  std::unordered_map<NpcId, Places> sides_;
  mutable std::map<std::pair<std::uint32_t, std::uint32_t>, Places> by_range_and_island_;
};

}  // namespace world_npc::executor
