#pragma once

#include <string>
#include <vector>

#include "runtime/core/receipts.h"
#include "runtime/core/throttle.h"

namespace world_npc::runtime {

// Carries presses and picks to NPCs' dialog trees and behaviors, and answers once what they changed is stored.
class DialogCalls {
 public:
  static constexpr std::size_t kEachSecond = 8;         // One resident's presses, and apart from those their picks.
  static constexpr std::int64_t kPatienceMs = 120'000;  // How long a dialog waits for a pick, in real time.

  DialogCalls(Core& core, Receipts& receipts) : core_(core), receipts_(receipts) {}

  void press(executor::Press command, const Receipts::Key& key, Respond respond);
  void choose(executor::Choose command, const Receipts::Key& key, Respond respond);

 private:
  Answer<> run_press(const executor::Press& command, const Receipts::Key& key, const Respond& respond);
  Answer<> run_pick(const executor::Choose& command, const Receipts::Key& key, const Respond& respond);
  void commit(const Receipts::Key& key, const std::optional<executor::Event>& line, Respond respond);

  Core& core_;
  Receipts& receipts_;
  Throttle presses_{kEachSecond};
  Throttle picks_{kEachSecond};
};

}  // namespace world_npc::runtime
