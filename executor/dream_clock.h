#pragma once

#include <string>
#include <string_view>

#include "dream/tick.h"
#include "executor/stage.h"

namespace world_npc::executor {

// Follows world time from the world's first start, but stands still between being stored and being taken up again.
class DreamClock {
 public:
  explicit DreamClock(Stage& stage) : stage_(stage), epoch_(stage.now() - stage.journal.read(kKind, kKey).integer()) {}

  // When it read 0.
  [[nodiscard]] WorldTime epoch() const { return epoch_; }
  [[nodiscard]] dream::Millis now() const { return reading(stage_.now()); }
  // Both leave kNever as it is.
  [[nodiscard]] dream::Millis reading(WorldTime time) const { return time >= kNever ? kNever : time - epoch_; }
  [[nodiscard]] WorldTime instant(dream::Millis reading) const { return reading >= kNever ? kNever : reading + epoch_; }

  // Goes with every record that holds a reading, so that none is found to lie in the future.
  void store() { stage_.journal.save({std::string(kKind), std::string(kKey), std::to_string(now())}, false); }

 private:
  static constexpr std::string_view kKind = "dream_clock";
  static constexpr std::string_view kKey = "world";

  Stage& stage_;
  WorldTime epoch_;
};

}  // namespace world_npc::executor
