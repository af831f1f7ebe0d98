#pragma once

namespace world_npc {

// For std::visit: one lambda for each case, so that a new case fails to compile until it is handled.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace world_npc
