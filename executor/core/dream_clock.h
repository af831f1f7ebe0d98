#pragma once

#include <string>
#include <string_view>

#include "dream/tick.h"
#include "executor/core/context.h"
#include "town/stored_numbers.h"

namespace world_npc::executor {

// Follows world time from the world's first start, but stands still between being stored and being taken up again.
class DreamClock {
 public:
  explicit DreamClock(WorldContext& context)
      : context_(context), epoch_(context.now() - time_in(context.records.read(kind::kDreamClock, kWorldKey))) {}

  // When it read 0.
  [[nodiscard]] WorldTime epoch() const { return epoch_; }
  [[nodiscard]] dream::Millis now() const { return reading(context_.now()); }
  // Both leave kNever as it is.
  [[nodiscard]] dream::Millis reading(WorldTime time) const { return time >= kNever ? kNever : time - epoch_; }
  [[nodiscard]] WorldTime instant(dream::Millis reading) const { return reading >= kNever ? kNever : reading + epoch_; }

  // Goes with every record that holds a reading, so that none is found to lie in the future.
  void store() {
    context_.records.save({std::string(kind::kDreamClock), std::string(kWorldKey), std::to_string(now())}, false);
  }

 private:
  WorldContext& context_;
  WorldTime epoch_;
};

}  // namespace world_npc::executor
