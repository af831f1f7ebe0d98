#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace world_npc {

// Asks the processor to begin loading these bytes. It changes nothing, and any address will do.
inline void prefetch(const void* start, std::size_t bytes = 1) {
  constexpr std::size_t kCacheLineBytes = 64;
  for (std::size_t offset = 0; offset < bytes; offset += kCacheLineBytes)
    __builtin_prefetch(static_cast<const char*>(start) + offset);
  // Without this, GCC takes a function that only prefetches for one that does nothing, and drops the call.
  asm volatile("");
}

// The start of a long one is enough, as the processor follows on by itself.
template <class Item>
void prefetch_items(const std::vector<Item>& items) {
  prefetch(items.data(), std::min<std::size_t>(items.size() * sizeof(Item), 640));
}

}  // namespace world_npc
