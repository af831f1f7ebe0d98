#pragma once

#include <vector>

#include "town/town.h"

namespace world_npc::executor {

// One item for each NPC, and room for some more, so that adding an NPC to a city seldom moves them all.
template <class Item>
[[nodiscard]] std::vector<Item> one_for_each_npc(const Town& town) {
  std::vector<Item> items;
  items.reserve(town.npcs.size() + town.npcs.size() / 64);
  items.resize(town.npcs.size());
  return items;
}

}  // namespace world_npc::executor
