#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>

#include "model/request.h"

namespace world_npc::model {

// Works out whether the server has fewer slots than we have calls. No server says so: it queues the rest in silence.
// Pure. Times are on the steady clock.
class Capacity {
 public:
  // `hosted` servers are taken to have many slots until they show otherwise. A wait under `harmless_ms` is ignored.
  Capacity(bool hosted, std::int64_t harmless_ms) : hosted_(hosted), harmless_ms_(harmless_ms) {}

  // How many calls the server seems to serve at once; nullopt if nothing says that it has too few slots.
  [[nodiscard]] std::optional<int> slots() const { return slots_; }
  [[nodiscard]] bool may_have_one_slot() const { return !hosted_ && !overtakes_; }

  // A belief lapses, since while it is acted on nothing can show it to be wrong.
  void turn_to(std::int64_t now) {
    now_ = now;
    if (now >= lapses_at_) slots_.reset();
  }

  void believe(int slots) {
    slots_ = std::min(slots, slots_.value_or(slots));
    lapses_at_ = now_ + kBeliefMs;
  }

  // A call was answered while an earlier one was still under way, which one slot cannot do.
  void overtaken() {
    overtakes_ = true;
    if (slots_ == 1) slots_.reset();
  }

  // Calls that take turns are answered after one, two and three times as long as a call that goes first.
  void answered(Purpose purpose, std::int64_t took_ms, int answered_meanwhile) {
    if (answered_meanwhile == 0) first_ms_[purpose] = took_ms;
    const auto first = first_ms_.find(purpose);
    if (overtakes_ || answered_meanwhile < 2 || took_ms < harmless_ms_ || first == first_ms_.end()) return;
    const std::int64_t in_turn_ms = (answered_meanwhile + 1) * first->second;
    if (took_ms >= in_turn_ms * 4 / 5 && took_ms <= in_turn_ms * 2) believe(1);
  }

  // A message timed out without a word from the server, with this many background calls sent before it.
  void starved(int calls_ahead) {
    if (calls_ahead == 0) return;
    if (calls_ahead == 1 && !hosted_) overtakes_ = false;
    believe(hosted_ ? std::max(calls_ahead, 2) : calls_ahead);
  }

 private:
  static constexpr std::int64_t kBeliefMs = 900'000;

  bool hosted_;
  std::int64_t harmless_ms_;
  bool overtakes_ = false;
  std::optional<int> slots_;
  std::int64_t now_ = 0;
  std::int64_t lapses_at_ = 0;
  std::map<Purpose, std::int64_t> first_ms_;
};

}  // namespace world_npc::model
