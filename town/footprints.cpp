#include "town/footprints.h"

namespace world_npc {

std::vector<const Npc*> widest_npcs(const Town& town) {
  const auto keep_wider = [](const Npc*& widest, const Npc* npc) {
    if (npc != nullptr && (widest == nullptr || npc->radius > widest->radius)) widest = npc;
  };
  std::vector<const Npc*> widest(town.graph.maps().size());
  const Npc* widest_anywhere = nullptr;
  for (const Npc& npc : town.npcs) {
    const auto& maps = town.range_of(npc).maps.only;
    if (maps.empty()) keep_wider(widest_anywhere, &npc);
    for (const MapId map : maps) keep_wider(widest[index(map)], &npc);
  }
  for (const Npc*& npc : widest) keep_wider(npc, widest_anywhere);
  return widest;
}

}  // namespace world_npc
