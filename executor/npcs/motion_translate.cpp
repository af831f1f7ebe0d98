#include <algorithm>
#include <utility>

#include "executor/npcs/motion.h"

// Translates a walker into an edited town, if every lane, portal and spot that it counts on is still there.
namespace world_npc::executor {
namespace {

template <class Id>
bool replace(Id& id, std::optional<Id> with) {
  id = with.value_or(id);
  return with.has_value();
}

// These two are given a graph only if its lanes and portals are in doubt.
bool translate_footing(Motion::Footing& footing, const TownDiff& diff, const Graph* graph) {
  return replace(footing.behind, diff.node(footing.behind)) && replace(footing.ahead, diff.node(footing.ahead)) &&
         (graph == nullptr || is_joined(*graph, footing.behind, {footing.ahead}));
}

bool translate_route(Motion::Body& body, const TownDiff& diff, const Graph* graph) {
  body.route.erase(body.route.begin(), body.route.begin() + body.leg_begin);
  body.leg_end -= std::exchange(body.leg_begin, 0);
  if (!translate_footing(body.leg_from, diff, graph) || !translate_footing(body.footing, diff, graph)) return false;
  NodeId from = body.leg_from.ahead;
  for (RouteStep& step : body.route) {
    if (!replace(step.node, diff.node(step.node)) || (graph != nullptr && !is_joined(*graph, from, step))) return false;
    from = step.node;
  }
  return true;
}

bool translate_action(Action& action, const TownDiff& diff) {
  if (auto* perform = std::get_if<Perform>(&action.what)) {
    return perform->location == kNo<LocationId> || replace(perform->location, diff.location(perform->location));
  }
  auto* transition = std::get_if<Transition>(&action.what);
  return transition == nullptr || (replace(transition->from_map, diff.map(transition->from_map)) &&
                                   replace(transition->to_map, diff.map(transition->to_map)));
}

}  // namespace

bool Motion::is_in_range(NpcId npc, const Town& edited) const {
  const std::vector<std::uint32_t>& islands = edited.range_of(edited.npc(npc)).islands;
  return std::ranges::binary_search(islands, graph_.node(body(npc).footing.ahead).island);
}

std::optional<Motion::Body> Motion::translate(NpcId npc, const TownDiff& diff, const Motion& into) const {
  std::optional<Body> b = body(npc);
  const Town& town = diff.after();
  const Npc& becomes = town.npc(*diff.npc(npc));
  const bool is_in_doubt = !diff.leaves_alone(npc);
  const auto fits = [&] {
    if (!replace(b->map, diff.map(b->map)) || !translate_route(*b, diff, is_in_doubt ? &town.graph : nullptr) ||
        !translate_action(b->action, diff))
      return false;
    if (b->spot == kNo<NodeId>)
      return std::ranges::binary_search(town.range_of(becomes).islands, town.graph.node(b->footing.ahead).island);
    const bool spot_was_kept = spots_.is_kept(b->spot);
    if (!replace(b->destination, diff.location(b->destination)) || !replace(b->spot, diff.node(b->spot))) return false;
    if (!spot_was_kept && into.spots_.is_kept(b->spot)) return false;
    return !is_in_doubt || (std::ranges::count(into.spots_.of(b->destination), b->spot) > 0 &&
                            can_reach(town, becomes, b->destination));
  };
  if (!fits()) b.reset();
  return b;
}

}  // namespace world_npc::executor
