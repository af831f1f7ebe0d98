#pragma once

#include <string>
#include <vector>

#include "base/string_map.h"
#include "executor/core/context.h"
#include "executor/core/town_diff.h"
#include "executor/reports.h"

namespace world_npc::executor {

[[nodiscard]] inline auto refuse_the_unplaced() {
  return refuse(refused::kWrongMap, "the resident is on no map: send their presence first");
}

// Where the players are. Never stored: the game says so again after a restart.
class Residents {
 public:
  static constexpr std::size_t kMaxResidents = 200'000;

  explicit Residents(const WorldContext& context) : context_(context), counts_(context.town().graph.maps().size()) {}

  [[nodiscard]] const Resident* find(std::string_view user_id) const;
  [[nodiscard]] std::size_t count() const { return residents_.size(); }
  [[nodiscard]] std::size_t count_on(MapId map) const { return counts_[index(map)]; }

  // Sorted.
  [[nodiscard]] std::vector<std::string> ids() const;

  Answer<MapId> place(const PlaceResident& command);
  void remove(std::string_view user_id);
  // Those on a map that the edit removed are left behind.
  void carry_over(const Residents& before, const TownDiff& diff);

 private:
  const WorldContext& context_;
  StringMap<Resident> residents_;
  std::vector<std::size_t> counts_;
};

}  // namespace world_npc::executor
