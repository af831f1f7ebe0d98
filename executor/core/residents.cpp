#include "executor/core/residents.h"

#include <algorithm>

#include <fmt/format.h>

namespace world_npc::executor {

const Resident* Residents::find(std::string_view user_id) const {
  const auto found = residents_.find(user_id);
  return found == residents_.end() ? nullptr : &found->second;
}

std::vector<std::string> Residents::ids() const {
  std::vector<std::string> all;
  all.reserve(count());
  for (const auto& entry : residents_) all.push_back(entry.first);
  std::ranges::sort(all);
  return all;
}

Answer<MapId> Residents::place(const PlaceResident& command) {
  auto map = look_up(context_.town().graph.map_ids(), command.map_id, "map");
  if (!map) return map;
  if (count() >= kMaxResidents && find(command.user_id) == nullptr) {
    return refuse(refused::kOverloaded, fmt::format("the town has {} residents, which is the limit", kMaxResidents));
  }
  const auto [entry, is_new] = residents_.try_emplace(command.user_id);
  Resident& resident = entry->second;
  if (!is_new) --counts_[index(resident.map)];
  ++counts_[index(*map)];
  resident.map = *map;
  resident.at = command.at;
  if (command.name) resident.name = *command.name;
  if (command.public_id) resident.public_id = *command.public_id;
  if (command.language) resident.language = *command.language;
  if (command.view_radius) resident.view_radius = *command.view_radius;
  return map;
}

void Residents::remove(std::string_view user_id) {
  const auto found = residents_.find(user_id);
  if (found == residents_.end()) return;
  --counts_[index(found->second.map)];
  residents_.erase(found);
}

void Residents::carry_over(const Residents& before, const TownDiff& diff) {
  for (const auto& [user_id, resident] : before.residents_) {
    (void)place({user_id, diff.before().graph.map(resident.map).id, resident.at, resident.name, resident.language,
                 resident.public_id, resident.view_radius});
  }
}

}  // namespace world_npc::executor
