#pragma once

#include <string>
#include <vector>

#include <fmt/format.h>

#include "base/refusal.h"
#include "runtime/core/expiring.h"

namespace world_npc::runtime {

// Lets each resident through so many times in any one second, however many sockets and connections they have.
class Throttle {
 public:
  explicit Throttle(std::size_t each_second) : each_second_(each_second) {}

  Answer<> pass(const std::string& user_id, std::int64_t now_ms) {
    while (const auto idle = active_.take_expired(now_ms)) passed_ms_.erase(*idle);
    std::vector<std::int64_t>& times = passed_ms_[user_id];
    std::erase_if(times, [&](std::int64_t ms) { return ms <= now_ms - kWindowMs; });
    if (times.size() == each_second_)
      return fail(Refusal{refused::kThrottled, fmt::format("over {} a second", each_second_),
                          times.front() + kWindowMs - now_ms});
    times.push_back(now_ms);
    active_.touch(user_id, now_ms);
    return {};
  }

 private:
  static constexpr std::int64_t kWindowMs = 1000;

  std::size_t each_second_;
  StringMap<std::vector<std::int64_t>> passed_ms_;  // Oldest first.
  Expiring active_{kWindowMs};
};

}  // namespace world_npc::runtime
