#pragma once

#include <optional>
#include <vector>

#include "town/town.h"

namespace world_npc::executor {

// Finds what a map, place or node of one town has become in an edited one. Text ids are identity.
class PlacesDiff {
 public:
  // It compares them all, unless the two are edits of one town.
  PlacesDiff(const Town& before, const Town& after);

  [[nodiscard]] const Town& before() const { return before_; }
  [[nodiscard]] const Town& after() const { return after_; }

  [[nodiscard]] std::optional<MapId> map(MapId id) const { return found_in(maps_, id); }
  [[nodiscard]] std::optional<LocationId> location(LocationId id) const { return found_in(locations_, id); }
  // Only if it is still at the same point of the same map.
  [[nodiscard]] std::optional<NodeId> node(NodeId id) const { return found_in(nodes_, id); }
  [[nodiscard]] bool renumbers_locations() const { return !locations_.empty(); }

  // Whether nothing has changed that its view shows, or that its day and its walks depend on.
  [[nodiscard]] bool keeps_behavior(const Npc& was, const Npc& is) const;
  // The same plan in the edited town, unless a place in it has gone, has other hours or is barred to the NPC.
  [[nodiscard]] std::optional<Plan> plan(const Plan& was, const Npc& owner_was, const Npc& owner) const;
  [[nodiscard]] bool renames_a_place_in(const Plan& was) const;

 protected:
  // An empty table stands for one that leaves every id as it is.
  template <class Id>
  [[nodiscard]] static std::optional<Id> found_in(const std::vector<Id>& table, Id id) {
    if (table.empty()) return id;
    return table[index(id)] == kNo<Id> ? std::nullopt : std::optional(table[index(id)]);
  }

 private:
  const Town& before_;
  const Town& after_;
  std::vector<MapId> maps_;
  std::vector<LocationId> locations_;
  std::vector<NodeId> nodes_;
};

// The same, and for the NPCs.
class TownDiff : public PlacesDiff {
 public:
  // It compares them all, unless the two are one object.
  TownDiff(const Town& before, const Town& after);

  [[nodiscard]] std::optional<NpcId> npc(NpcId id) const { return found_in(npcs_, id); }
  // It lives by a plan, as it did, and every lane, portal and place within its reach is as it was. So its plan and its
  // route hold without a look at them.
  [[nodiscard]] bool leaves_alone(NpcId id) const { return !is_left_alone_.empty() && is_left_alone_[index(id)]; }

 private:
  [[nodiscard]] std::vector<bool> intact_maps() const;

  std::vector<NpcId> npcs_;
  std::vector<bool> is_left_alone_;
};

}  // namespace world_npc::executor
