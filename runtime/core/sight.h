#pragma once

#include <memory>
#include <vector>

#include "base/box_grid.h"
#include "executor/events.h"

namespace world_npc::runtime {

// What a resident with a viewRadius sees. They hold an NPC exactly while its latest action is in sight, so nothing
// keeps a list of NPCs for each resident.
struct Sight {
  Point at;
  double radius = 0;

  friend bool operator==(const Sight&, const Sight&) = default;

  // Any part of a walk counts, and of a transition the door that it goes in by. A null action is not seen.
  [[nodiscard]] bool sees(const executor::Action* action) const;
  [[nodiscard]] Box box() const;

  // Those that it sees, each once and in the order of their keys. Each is in the grid under its action's boxes.
  template <class Key>
  [[nodiscard]] std::vector<Key> seen_in(const BoxGrid<Key>& grid, const auto& action_of) const {
    std::vector<Key> found = grid.touching({box()});
    std::erase_if(found, [&](Key key) { return !sees(action_of(key)); });
    return found;
  }
};

// A few boxes that together cover the action.
[[nodiscard]] std::vector<Box> boxes_of(const executor::Action& action);

// Where the NPC of an event is, which decides who sees the event. An action is null while the NPC is not on the map.
struct Whereabouts {
  std::shared_ptr<const executor::Action> before;  // The two differ only for npc_action_started.
  std::shared_ptr<const executor::Action> after;
  std::shared_ptr<const executor::Action> partner;  // Of a conversation.
  // For one who sees `after` and did not see `before`.
  std::shared_ptr<const executor::View> view;
  std::shared_ptr<const Town> town;  // What the view's ids refer to.
};

// The NPC that an event shows, or the first of two. None for an event of the whole map, or one that no bystander gets.
[[nodiscard]] NpcId npc_shown_by(const executor::Event& event);

}  // namespace world_npc::runtime
