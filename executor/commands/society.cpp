#include "executor/state/world_state.h"

namespace world_npc::executor {

Answer<std::shared_ptr<const Happening>> StartHappening::run(WorldState& world) const {
  Happening seen = happening;
  if (!map_id.empty()) {
    const auto map = look_up(world.town()->graph.map_ids(), map_id, "map");
    if (!map) return fail(map.error());
    seen.witness_ids = world->witnesses.of(*map, at, radius.value_or(2 * world.town()->interact_radius));
  }
  return world->happenings.start(std::move(seen));
}

Answer<> ForgetHappening::run(WorldState& world) const {
  return world->happenings.find(id).map([&](const society::Story* story) {
    if (story->happening->invites) world->sweep.notices_changed();
    world->happenings.forget(*story);
  });
}

}  // namespace world_npc::executor
