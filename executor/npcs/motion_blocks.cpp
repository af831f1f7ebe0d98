// Where a walker stands to the blocks.

#include <algorithm>
#include <utility>

#include "executor/npcs/motion.h"

namespace world_npc::executor {

Motion::Body Motion::as_if_stopped(NpcId npc) const {
  Body stopped = body(npc);
  if (stopped.action.as<Walk>() != nullptr && context_.now() < stopped.action.ends_at) stop_on_the_way(stopped);
  return stopped;
}

bool Motion::note_side_of_blocks(NpcId npc) {
  if (blocks_.empty()) return blocks_.note_side(npc, NodeId{});
  const Footing here = as_if_stopped(npc).footing;
  const auto is_blocked = [&](NodeId to) {
    return router_.closed().is_blocked(graph_.node(to).map, here.at, graph_.node(to).at);
  };
  return blocks_.note_side(npc, is_blocked(here.ahead) || !is_blocked(here.behind) ? here.behind : here.ahead);
}

bool Motion::is_blocked(NpcId npc) const {
  if (blocks_.empty() || body(npc).leg_begin == body(npc).route.size()) return false;
  const Body stopped = as_if_stopped(npc);
  Point from = stopped.footing.at;
  return std::ranges::any_of(std::span(stopped.route).subspan(stopped.leg_end), [&](const RouteStep& step) {
    const Node& to = graph_.node(step.node);
    return router_.closed().is_blocked(to.map, std::exchange(from, to.at), to.at) && !step.is_portal();
  });
}

}  // namespace world_npc::executor
