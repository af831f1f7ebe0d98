#pragma once

#include "runtime/core/core.h"
#include "runtime/jobs/day_share.h"

namespace world_npc::runtime {

// Has the model write what two NPCs say while a resident is there to hear.
class EncounterJobs {
 public:
  EncounterJobs(Core& core, DayShare& share) : core_(core), share_(share) {}

  void pump();

 private:
  void ask(executor::EncounterJob job);
  void use_stock_lines(std::uint64_t ticket, std::string_view reason);

  Core& core_;
  DayShare& share_;
  std::int64_t usual_tokens_ = 700;
};

}  // namespace world_npc::runtime
