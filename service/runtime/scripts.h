#pragma once

#include <string>
#include <vector>

#include "service/runtime/expiring.h"
#include "service/runtime/receipts.h"

namespace world_npc::runtime {

// Carries presses and picks to NPCs' scripts, and answers once what they changed is stored. Needs a Turn.
class Scripts {
 public:
  static constexpr std::size_t kEachSecond = 8;  // One resident's presses, and apart from those their picks.

  Scripts(Engine& engine, Receipts& receipts) : engine_(engine), receipts_(receipts) {}

  void press(executor::Press command, wire::Respond respond);
  void choose(executor::Choose command, wire::Respond respond);

 private:
  // Lets each resident through kEachSecond times in any one second.
  class Throttle {
   public:
    Answer<> pass(const std::string& user_id, std::int64_t now_ms);

   private:
    static constexpr std::int64_t kWindowMs = 1000;

    StringMap<std::vector<std::int64_t>> passed_ms_;  // Oldest first.
    Expiring active_{kWindowMs};
  };

  Answer<> run_press(const executor::Press& command, const Receipts::Key& key, const wire::Respond& respond);
  Answer<> run_pick(const executor::Choose& command, const Receipts::Key& key, const wire::Respond& respond);
  void commit(const Receipts::Key& key, wire::Reply reply, wire::Respond respond);

  Engine& engine_;
  Receipts& receipts_;
  Throttle presses_;
  Throttle picks_;
};

}  // namespace world_npc::runtime
