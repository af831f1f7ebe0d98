#include "model/call_times.h"

#include <algorithm>
#include <vector>

namespace world_npc::model {
namespace {

constexpr std::size_t kMostCalls = 48;
constexpr std::int64_t kOldestMs = 300'000;

}  // namespace

void CallTimes::note(std::int64_t now, std::int64_t took_ms) {
  calls_.push_back({now, std::max<std::int64_t>(took_ms, 1)});
  while (calls_.size() > kMostCalls || calls_.front().ended_at < now - kOldestMs) calls_.pop_front();

  std::vector<std::int64_t> times(calls_.size());
  std::ranges::transform(calls_, times.begin(), &Call::took_ms);
  std::ranges::sort(times);
  slow_ms_ = times[(times.size() - 1) * 9 / 10];
  std::int64_t sum = 0;
  for (const std::int64_t time : times) sum += std::min(time, slow_ms_);
  usual_ms_ = sum / std::ssize(times);
}

}  // namespace world_npc::model
