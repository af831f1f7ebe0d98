#pragma once

#include <cstddef>
#include <cstdint>

namespace world_npc {

// Asks the processor to begin loading the cache line. It changes nothing, and any address will do.
inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  // Without this, GCC takes a function that only prefetches for one that does nothing, and drops the call.
  asm volatile("");
}

// The same for so many bytes. The count of lines does not depend on the address, so there is no branch to guess at.
inline void prefetch(const void* start, std::size_t bytes) {
  constexpr std::size_t kCacheLineBytes = 64;
  const auto at = [&](std::size_t offset) {
    return reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(start) + offset);  // NOLINT(*-int-to-ptr)
  };
#pragma GCC unroll 8
  for (std::size_t offset = 0; offset < bytes; offset += kCacheLineBytes) prefetch(at(offset));
  prefetch(at(bytes - 1));
}

}  // namespace world_npc
