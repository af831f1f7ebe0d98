#pragma once

#include <string>
#include <vector>

#include "service/runtime/receipts.h"
#include "service/runtime/throttle.h"

namespace world_npc::runtime {

// Carries presses and picks to NPCs' scripts, and answers once what they changed is stored. Needs a Turn.
class Scripts {
 public:
  static constexpr std::size_t kEachSecond = 8;         // One resident's presses, and apart from those their picks.
  static constexpr std::int64_t kPatienceMs = 120'000;  // How long a dialog waits for a pick, in real time.

  Scripts(Engine& engine, Receipts& receipts) : engine_(engine), receipts_(receipts) {}

  void press(executor::Press command, const Receipts::Key& key, wire::Respond respond);
  void choose(executor::Choose command, const Receipts::Key& key, wire::Respond respond);

 private:
  Answer<> run_press(const executor::Press& command, const Receipts::Key& key, const wire::Respond& respond);
  Answer<> run_pick(const executor::Choose& command, const Receipts::Key& key, const wire::Respond& respond);
  void commit(const Receipts::Key& key, const Account& before, wire::Reply reply, wire::Respond respond);

  Engine& engine_;
  Receipts& receipts_;
  Throttle presses_{kEachSecond};
  Throttle picks_{kEachSecond};
};

}  // namespace world_npc::runtime
