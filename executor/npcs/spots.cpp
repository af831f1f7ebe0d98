#include "executor/npcs/spots.h"

namespace world_npc::executor {

Spots::Spots(const Town& town) : crowds_(town.graph.node_count()) {
  for (const Location& place : town.locations) {
    spots_.insert(spots_.end(), place.spots.begin(), place.spots.end());
    starts_.push_back(static_cast<std::uint32_t>(spots_.size()));
  }
  for (const Npc& npc : town.npcs) keep(npc, true);
}

NodeId Spots::choose(const Npc& npc, LocationId place) const {
  if (npc.spot && place == npc.home) return *npc.spot;
  const std::span<const NodeId> spots = of(place);
  // Each NPC looks from its own favourite, so that it tends to stand in the same place.
  std::size_t at = (npc.id_hash >> 32 ^ (npc.id_hash & UINT32_MAX)) % spots.size();
  NodeId best = spots[at];
  for (std::size_t tried = 1; tried < spots.size() && crowds_[index(best)].count > 0; ++tried) {
    if (++at == spots.size()) at = 0;
    if (crowds_[index(spots[at])].count < crowds_[index(best)].count) best = spots[at];
  }
  return best;
}

std::optional<NodeId> Spots::any_free(LocationId place, std::uint64_t draw) const {
  const std::span<const NodeId> spots = of(place);
  for (std::size_t tried = 0; tried < spots.size(); ++tried) {
    if (const NodeId spot = spots[(draw % spots.size() + tried) % spots.size()]; crowds_[index(spot)].count == 0)
      return spot;
  }
  return std::nullopt;
}

bool Spots::could_spread_out(const Npc& npc, LocationId place, NodeId spot) const {
  return crowds_[index(spot)].count > 1 && !npc.stationary && crowds_[index(choose(npc, place))].count == 0;
}

}  // namespace world_npc::executor
