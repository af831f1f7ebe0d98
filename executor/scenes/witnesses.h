#pragma once

#include <map>
#include <string>
#include <vector>

#include "executor/scenes/scenes.h"
#include "worldgraph/obstacle_index.h"

namespace world_npc::executor {

// Finds who can see a point.
class Witnesses {
 public:
  Witnesses(const WorldContext& context, const Motion& motion, const Scenes& scenes)
      : context_(context), motion_(motion), scenes_(scenes) {}

  // The ids of those who are awake and in range with no obstacle between, the nearest first.
  [[nodiscard]] std::vector<std::string> of(MapId map, Point at, double radius);

 private:
  const WorldContext& context_;
  const Motion& motion_;
  const Scenes& scenes_;
  std::map<MapId, ObstacleIndex> obstacles_;  // Made when first needed.
};

}  // namespace world_npc::executor
