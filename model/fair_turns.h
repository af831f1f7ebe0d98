#pragma once

#include <cstdint>
#include <deque>
#include <string>

#include "base/string_map.h"

namespace world_npc::model {

// Takes residents in turn when the model cannot answer them all. No one is ever put out of the queue for another, which
// would make them wait for a stock line. Instead, its far end is kept for those whose last turn is longest ago. Pure.
class FairTurns {
 public:
  // In milliseconds. A negative wait is how long a slot has stood free.
  struct Wait {
    std::int64_t predicted = 0;
    std::int64_t open_to_all = 0;  // Up to this, anyone may join,
    std::int64_t longest = 0;      // and past this, no one.
  };

  // Whether the resident may join the queue.
  bool admit(const std::string& resident, Wait wait, std::int64_t now);

 private:
  struct Asker {
    std::int64_t at = 0;
    std::uint64_t turns_missed = 0;  // Given to others since their own last.
    bool refused = false;
  };

  // From 0 to 1. It is 1 for all while no one is being refused.
  [[nodiscard]] double part_of_queue_for(std::uint64_t turns_missed) const;

  std::deque<Asker> askers_;  // The latest.
  StringMap<std::uint64_t> last_turns_;
  std::uint64_t turns_ = 0;
};

}  // namespace world_npc::model
