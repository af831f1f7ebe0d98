#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace world_npc::dream {

enum class Trigger { after, near_player, far_player, interact };

// An `on` statement.
struct Edge {
  std::string id;
  Trigger trigger = Trigger::after;
  std::size_t to = 0;  // In Behavior::states.
  double seconds = 0;  // For `after`.
  double radius = 0;   // For the others.
  // The guards of `interact`.
  std::optional<bool> familiar;
  std::string milestone;
  std::int64_t shared_meals = 0;
};

enum class StateAction { idle, patrol, perform };

struct State {
  std::string id;
  StateAction action = StateAction::idle;
  bool faces_resident = false;
  std::string say;
  std::vector<Edge> edges;  // The first that matches fires.
};

struct Behavior {
  std::string id;
  std::size_t start = 0;
  std::vector<State> states;
};

}  // namespace world_npc::dream
