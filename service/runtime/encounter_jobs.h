#pragma once

#include "service/runtime/day_share.h"
#include "service/runtime/engine.h"

namespace world_npc::runtime {

// Has the model write what two NPCs say while a resident is there to hear. Needs a Turn.
class EncounterJobs {
 public:
  EncounterJobs(Engine& engine, DayShare& share) : engine_(engine), share_(share) {}

  void pump();

 private:
  void ask(executor::EncounterJob job);
  void use_stock_lines(std::uint64_t ticket, std::string_view reason);

  Engine& engine_;
  DayShare& share_;
  std::int64_t usual_tokens_ = 700;
};

}  // namespace world_npc::runtime
