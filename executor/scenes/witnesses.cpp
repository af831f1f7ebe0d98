#include "executor/scenes/witnesses.h"

#include <algorithm>

namespace world_npc::executor {

std::vector<std::string> Witnesses::of(MapId map, Point at, double radius) {
  const auto position = [&](NpcId npc) { return motion_.body(npc).action.position_at(context_.now()); };
  std::vector<std::pair<double, NpcId>> in_range;
  for (const NpcId npc : motion_.on_map(map)) {
    const Action& action = motion_.body(npc).action;
    const auto* perform = action.as<Perform>();
    const bool can_look = perform != nullptr ? perform->kind != ActivityKind::sleep : action.as<Walk>() != nullptr;
    if (const double apart = distance(position(npc), at); can_look && apart <= radius)
      in_range.emplace_back(apart, npc);
  }
  std::ranges::sort(in_range);

  const ObstacleIndex& obstacles = obstacles_.try_emplace(map, context_.town().graph.map(map).obstacles).first->second;
  std::vector<std::string> ids;
  for (const auto& [apart, npc] : in_range) {
    if (ids.size() < kMaxWitnesses && !obstacles.touching(position(npc), at, 0) && scenes_.sees(map, position(npc), at))
      ids.push_back(context_.town().npc(npc).id);
  }
  return ids;
}

}  // namespace world_npc::executor
