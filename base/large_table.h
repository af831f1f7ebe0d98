#pragma once

#include <cstddef>
#include <vector>

namespace world_npc {

// Asks the system for huge pages under these bytes, where there are enough to fill some. Only a hint.
void prefer_huge_pages(void* start, std::size_t bytes);

// For a table that is read at random. In a large town, finding its small pages costs as much as reading them.
template <class Item>
void reserve_table(std::vector<Item>& table, std::size_t count) {
  table.reserve(count);
  prefer_huge_pages(table.data(), count * sizeof(Item));
}

template <class Item>
[[nodiscard]] std::vector<Item> large_table(std::size_t count, const Item& each = {}) {
  std::vector<Item> table;
  reserve_table(table, count);
  table.resize(count, each);
  return table;
}

}  // namespace world_npc
