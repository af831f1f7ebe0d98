#include <algorithm>
#include <utility>

#include "executor/motion.h"

// Carries a walker into an edited town, if every lane, portal and spot that it counts on is still there.
namespace world_npc::executor {
namespace {

bool is_joined(const Graph& graph, NodeId from, RouteStep step) {
  if (step.is_portal()) {
    return std::ranges::any_of(graph.portals(from),
                               [&](Portal p) { return p.to == step.node && p.duration_ms == step.portal_ms; });
  }
  return from == step.node || std::ranges::any_of(graph.lanes(from), [&](Lane lane) { return lane.to == step.node; });
}

template <class Id>
bool replace(Id& id, std::optional<Id> with) {
  id = with.value_or(id);
  return with.has_value();
}

bool carry_footing(Motion::Footing& footing, const Edit& edit, const Graph& graph) {
  return replace(footing.behind, edit.node(footing.behind)) && replace(footing.ahead, edit.node(footing.ahead)) &&
         is_joined(graph, footing.behind, {footing.ahead});
}

bool carry_route(Motion::Body& body, const Edit& edit, const Graph& graph) {
  body.route.erase(body.route.begin(), body.route.begin() + body.leg_begin);
  body.leg_end -= std::exchange(body.leg_begin, 0);
  if (!carry_footing(body.leg_from, edit, graph) || !carry_footing(body.footing, edit, graph)) return false;
  NodeId from = body.leg_from.ahead;
  for (RouteStep& step : body.route) {
    if (!replace(step.node, edit.node(step.node)) || !is_joined(graph, from, step)) return false;
    from = step.node;
  }
  return true;
}

bool carry_action(Action& action, const Edit& edit) {
  if (auto* perform = std::get_if<Perform>(&action.what)) {
    return perform->location == kNo<LocationId> || replace(perform->location, edit.location(perform->location));
  }
  auto* transition = std::get_if<Transition>(&action.what);
  return transition == nullptr || (replace(transition->from_map, edit.map(transition->from_map)) &&
                                   replace(transition->to_map, edit.map(transition->to_map)));
}

}  // namespace

std::optional<Motion::Body> Motion::carry(NpcId npc, const Edit& edit, const Motion& into, const Npc& becomes) const {
  Body b = body(npc);
  const bool spot_was_kept = spots_.is_kept(b.spot);
  if (!replace(b.map, edit.map(b.map)) || !replace(b.destination, edit.location(b.destination)) ||
      !replace(b.spot, edit.node(b.spot)) || !carry_route(b, edit, into.graph_) || !carry_action(b.action, edit)) {
    return std::nullopt;
  }
  const Town& town = into.stage_.town;
  const auto& spots = town.location(b.destination).spots;
  const bool spot_stands =
      std::ranges::find(spots, b.spot) != spots.end() && (spot_was_kept || !into.spots_.is_kept(b.spot));
  return spot_stands && can_reach(town, becomes, b.destination) ? std::optional(std::move(b)) : std::nullopt;
}

}  // namespace world_npc::executor
