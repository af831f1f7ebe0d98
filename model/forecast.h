#pragma once

#include <algorithm>
#include <cstdint>

namespace world_npc::model {

// What a message sent now can expect.
struct Forecast {
  // For one that must first wait for `ahead` others in turn, the first of which was submitted `first_age_ms` ago.
  [[nodiscard]] bool has_time_behind(std::int64_t ahead, std::int64_t first_age_ms) const {
    const std::int64_t each_ms = wait_ms + reply_ms;
    return !is_refusing && ahead * each_ms - std::min(first_age_ms, each_ms) + wait_ms <= longest_wait_ms;
  }

  std::int64_t wait_ms = 0;          // For a slot.
  std::int64_t reply_ms = 0;         // From then on.
  std::int64_t longest_wait_ms = 0;  // That it is asked to bear.
  bool is_refusing = false;          // Messages are being turned away, so a place cannot be counted on.
};

}  // namespace world_npc::model
