// Prints the milliseconds that a std::priority_queue, with a timer for each NPC, takes to fire a day's timers.
// Usage: bench_bare_queue NPCS TIMERS
#include <chrono>
#include <queue>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "base/random.h"
#include "base/time.h"

int main(int count, char** words) {
  using namespace world_npc;
  if (count != 3) return 2;
  const std::uint64_t npcs = std::stoull(words[1]);
  const std::uint64_t timers = std::stoull(words[2]);
  const std::uint64_t longest_wait = std::min<std::uint64_t>(2 * kMsPerDay * npcs / timers, UINT32_MAX);
  using Timer = std::pair<WorldTime, std::uint32_t>;
  const auto start = std::chrono::steady_clock::now();
  Random random{1};
  std::priority_queue<Timer, std::vector<Timer>, std::greater<>> queue;
  for (std::uint32_t npc = 0; npc < npcs; ++npc) queue.emplace(random.below(longest_wait), npc);
  for (std::uint64_t fired = 0; fired < timers; ++fired) {
    const auto [at, npc] = queue.top();
    queue.pop();
    queue.emplace(at + static_cast<WorldTime>(random.below(longest_wait)), npc);
  }
  WorldTime last = queue.top().first;
  benchmark::DoNotOptimize(last);
  fmt::print("{}\n", std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
}
