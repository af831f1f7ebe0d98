#pragma once

#include "dream/commerce/economy_state.h"

namespace world_npc::dream {

// Finds NPCs their ways, and starts and stops their walks.
class Trips {
 public:
  using Purpose = Trip::Purpose;

  explicit Trips(EconomyState& state) : state_(state) {}

  [[nodiscard]] std::optional<Path> way_to_market(const Agent& agent, const Grounds& grounds, Point from,
                                                  std::size_t market);
  [[nodiscard]] std::vector<std::size_t> noticed_targets(std::size_t repair, Point from, Millis now);
  [[nodiscard]] std::optional<std::pair<std::size_t, Path>> way_to_damage(const Agent& agent, std::size_t repair,
                                                                          Point from, Millis now);
  [[nodiscard]] Path way_home(const Agent& agent, const Grounds& grounds, Point from, Point home);
  void set_out(Agent& agent, Purpose purpose, std::size_t job, Path path, Millis now);
  void start_walking(Agent& agent, Millis now);
  void hold(std::size_t placement, bool is_held, Millis now);
  void go_home(Agent& agent, Millis now);

 private:
  [[nodiscard]] const Grounds& grounds_of_trip(const Agent& agent) const;

  EconomyState& state_;
  const Economy& economy_ = state_.economy;
};

}  // namespace world_npc::dream
