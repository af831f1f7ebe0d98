#pragma once

#include <stdexcept>

#include "base/result.h"

namespace world_npc::memory {

inline void must(const Result<void>& outcome) {
  if (!outcome) throw std::runtime_error(outcome.error());
}

}  // namespace world_npc::memory
