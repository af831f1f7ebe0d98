#include "base/large_table.h"

#include <sys/mman.h>

#include <memory>

namespace world_npc {

void prefer_huge_pages([[maybe_unused]] void* start, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;
  if (std::align(kHugePageBytes, kHugePageBytes, start, bytes) != nullptr)
    madvise(start, bytes - bytes % kHugePageBytes, MADV_HUGEPAGE);
#endif
}

}  // namespace world_npc
