#pragma once

#include <cstddef>
#include <cstdint>

#include "executor/events.h"

namespace world_npc::executor {

struct Systems;

// Takes a pause, a skip or a block to every NPC and every map. A town has it at once. In a city it takes one step for
// each timer, so that commands are served in between; its timer comes first, so nothing else moves until it is done.
class TownUpdate {
 public:
  struct Work {
    bool skips = false;
    bool reviews = false;  // The calendar's pace has changed.
    bool snapshots = false;
    bool plans = false;
    bool heeds_blocks = false;
  };

  explicit TownUpdate(Systems& systems) : systems_(systems) {}

  // It joins any that is under way.
  void begin(Work work, const Pace& pace);
  void step();
  void finish();

  [[nodiscard]] bool under_way() const { return phase_ != Phase::done; }

 private:
  enum class Phase : std::uint8_t { actions, snapshots, plans, blocks, done };

  [[nodiscard]] static bool has(Work work, Phase phase);
  void visit(std::size_t position);

  Systems& systems_;
  Work work_;
  Pace pace_;
  Phase phase_ = Phase::done;
  std::size_t cursor_ = 0;
};

}  // namespace world_npc::executor
