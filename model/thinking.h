#pragma once

#include <algorithm>
#include <cstdint>
#include <map>

#include "model/request.h"

namespace world_npc::model {

// How many output tokens one model's thoughts are allowed, on top of the room for its answer. Pure.
class ThinkingAllowance {
 public:
  static constexpr int kMost = 16'384;

  // 0 until the model is seen to think. A purpose that has not been tried gets the most that any other has.
  [[nodiscard]] int of(Purpose purpose) const {
    const auto found = by_purpose_.find(purpose);
    return found == by_purpose_.end() ? largest() : found->second.tokens;
  }

  [[nodiscard]] int largest() const {
    int tokens = 0;
    for (const auto& [purpose, entry] : by_purpose_) tokens = std::max(tokens, entry.tokens);
    return tokens;
  }

  // With less than this, a call would probably be paid for in vain.
  [[nodiscard]] int least_useful(Purpose purpose) const {
    const auto found = by_purpose_.find(purpose);
    return std::max(found == by_purpose_.end() ? 0 : found->second.longest * 5 / 4, kLeast);
  }

  // A thought used up a limit that had `allowed` for it. Its whole length is unknown, and each further try is paid
  // for, so the steps are long: two reach the most.
  void ran_out(Purpose purpose, int allowed) {
    Entry& entry = by_purpose_[purpose];
    entry.longest = std::max(entry.longest, allowed);
    entry.tokens = std::max(entry.tokens, std::clamp(4 * allowed, kMost / 4, kMost));
  }

  // A thought came to its end. This may lower the allowance, which every call has to reserve from the budget.
  void finished(Purpose purpose, std::int64_t thought_tokens) {
    Entry& entry = by_purpose_[purpose];
    entry.longest = std::max(entry.longest, static_cast<int>(std::min<std::int64_t>(thought_tokens, kMost)));
    entry.tokens = std::clamp(2 * entry.longest, kLeast, kMost);
  }

 private:
  static constexpr int kLeast = 1024;

  struct Entry {
    int longest = 0;
    int tokens = 0;
  };

  std::map<Purpose, Entry> by_purpose_;
};

}  // namespace world_npc::model
