#include "executor/state/world_state.h"

namespace world_npc::executor {

Answer<dream::Driven> Drive::run(WorldState& world) const { return world->scenes.drive(*this); }

Answer<> Trade::run(WorldState& world) const { return world->scenes.trade(*this); }

Answer<std::optional<Point>> Respawn::run(WorldState& world) const { return world->scenes.respawn(*this); }

Answer<> StartOver::run(WorldState& world) const {
  return world->scenes.find(map_id).map([&](MapId map) {
    world.rebuild(world.town(), Calendar(world.calendar()), world.now(), Rebuild::carrying_on, map);
  });
}

void WatchMap::run(WorldState& world) const { world->crowds.watch(*this); }

}  // namespace world_npc::executor
