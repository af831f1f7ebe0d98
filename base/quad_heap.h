#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "base/prefetch.h"

// A heap with its least item first and four children to a parent, which misses the cache less than std::push_heap's.
namespace world_npc::quad_heap {

template <class Item>
void push(std::vector<Item>& heap, Item item) {
  std::size_t at = heap.size();
  heap.push_back(item);
  for (; at > 0 && item < heap[(at - 1) / 4]; at = (at - 1) / 4) heap[at] = heap[(at - 1) / 4];
  heap[at] = item;
}

template <class Item>
Item pop(std::vector<Item>& heap) {
  const Item first = heap.front();
  const Item moved = heap.back();
  const std::size_t size = heap.size() - 1;
  std::size_t at = 0;
  for (std::size_t child = 1; child < size; child = 4 * at + 1) {
    // Sums in place of branches, which the processor could only guess at.
    const auto lesser = [&](std::size_t a, std::size_t b) { return a + (b - a) * (heap[b] < heap[a]); };
    const auto sibling = [&](std::size_t step) { return std::min(child + step, size - 1); };
    if (child > 256 && 4 * child + 16 < size) prefetch(&heap[4 * child + 1], 16 * sizeof(Item));
    const std::size_t least = lesser(lesser(child, sibling(1)), lesser(sibling(2), sibling(3)));
    if (moved <= heap[least]) break;
    heap[at] = heap[least];
    at = least;
  }
  heap[at] = moved;
  heap.pop_back();
  return first;
}

}  // namespace world_npc::quad_heap
