#pragma once

#include <optional>

#include "town/town.h"

namespace world_npc::executor {

// Finds what a thing of one town has become in an edited one. Text ids are identity.
class TownDiff {
 public:
  TownDiff(const Town& before, const Town& after) : before_(before), after_(after) {}

  [[nodiscard]] const Town& before() const { return before_; }

  [[nodiscard]] std::optional<NpcId> npc(NpcId id) const;
  [[nodiscard]] std::optional<MapId> map(MapId id) const;
  [[nodiscard]] std::optional<LocationId> location(LocationId id) const;
  // Only if it is still at the same point of the same map.
  [[nodiscard]] std::optional<NodeId> node(NodeId id) const;

  // Whether nothing has changed that its view shows, or that its day and its walks depend on.
  [[nodiscard]] bool keeps_behavior(const Npc& was, const Npc& is) const;
  // The same plan in the edited town, unless a place in it has gone, has other hours or is barred to the NPC.
  [[nodiscard]] std::optional<Plan> plan(const Plan& was, const Npc& owner) const;
  [[nodiscard]] bool renames_a_place_in(const Plan& was) const;

 private:
  const Town& before_;
  const Town& after_;
};

}  // namespace world_npc::executor
