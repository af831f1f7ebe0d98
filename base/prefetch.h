#pragma once

#include <cstddef>
#include <cstdint>

namespace world_npc {

// Asks the processor to begin loading these bytes. It changes nothing, and any address will do.
inline void prefetch(const void* start, std::size_t bytes = 1) {
  constexpr std::size_t kCacheLineBytes = 64;
  const auto first = reinterpret_cast<std::uintptr_t>(start);
  for (std::uintptr_t line = first - first % kCacheLineBytes; line < first + bytes; line += kCacheLineBytes)
    __builtin_prefetch(reinterpret_cast<const void*>(line));  // NOLINT(performance-no-int-to-ptr)
  // Without this, GCC takes a function that only prefetches for one that does nothing, and drops the call.
  asm volatile("");
}

}  // namespace world_npc
