// One day of a large town, beside a bare std::priority_queue that fires one timer for each of its actions.
// Usage: bench_executor [WORLD...]. With no world, it makes towns of 10,000 and 100,000 NPCs.
#include <malloc.h>
#include <unistd.h>

#include <ctime>
#include <fstream>
#include <queue>

#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "base/random.h"
#include "bench/executor/big_town.h"
#include "config/world_file.h"
#include "executor/world.h"

namespace world_npc {
namespace {

constexpr WorldTime kStart = 1'772'668'800'000;  // 2026-03-05, at midnight UTC.
constexpr int kRounds = 3;

double cpu_ns() { return static_cast<double>(std::clock()) * 1e9 / CLOCKS_PER_SEC; }

double resident_bytes() {
  malloc_trim(0);
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * static_cast<double>(sysconf(_SC_PAGESIZE));
}

struct DayRun {
  double ns = 0;
  std::size_t actions = 0;
  double resident_bytes = 0;
};

// From cold: placing the NPCs and filling the route cache are part of the cost.
DayRun run_day(const std::shared_ptr<const Town>& town, bool encounters) {
  DayRun run{-cpu_ns()};
  executor::World world({town, {.social_enabled = encounters}, {}, kStart});
  executor::Output output;
  for (bool done = false; !done;) {
    done = world.advance(kStart + kMsPerDay - 1, 256);
    world.take_output(output);
    for (const executor::Event& event : output.events)
      run.actions += std::holds_alternative<executor::ActionStarted>(event.what);
  }
  run.ns += cpu_ns();
  run.resident_bytes = resident_bytes();
  return run;
}

double bare_queue_ns(std::size_t npcs, std::size_t timers) {
  using Timer = std::pair<WorldTime, std::uint32_t>;
  const double start = cpu_ns();
  Random random{1};
  const std::uint64_t longest_wait = std::min<std::uint64_t>(2 * kMsPerDay * npcs / timers, UINT32_MAX);
  std::priority_queue<Timer, std::vector<Timer>, std::greater<>> queue;
  for (std::uint32_t npc = 0; npc < npcs; ++npc) queue.emplace(random.below(longest_wait), npc);
  for (std::size_t fired = 0; fired < timers; ++fired) {
    auto [at, npc] = queue.top();
    queue.pop();
    queue.emplace(at + static_cast<WorldTime>(random.below(longest_wait)), npc);
  }
  WorldTime last = queue.top().first;
  benchmark::DoNotOptimize(last);
  return cpu_ns() - start;
}

bool report(const config::LoadedWorld& loaded) {
  if (!loaded.town) {
    fmt::print(stderr, "{}\n", to_string(loaded.problems));
    return false;
  }
  const std::size_t npcs = loaded.town->npcs.size();
  DayRun quiet{1e18};
  double social_ns = 1e18;
  double floor_ns = 1e18;
  for (int round = 0; round < kRounds; ++round) {
    if (const DayRun run = run_day(loaded.town, false); run.ns < quiet.ns) quiet = run;
    floor_ns = std::min(floor_ns, bare_queue_ns(npcs, quiet.actions));
    social_ns = std::min(social_ns, run_day(loaded.town, true).ns);
  }
  const auto actions = static_cast<double>(quiet.actions);
  fmt::print("{:>7} {:>9} {:>10.0f} {:>9.0f} {:>7.1f} {:>11.2f} {:>10.0f}\n", npcs, quiet.actions, quiet.ns / actions,
             floor_ns / actions, quiet.ns / floor_ns, social_ns / quiet.ns,
             quiet.resident_bytes / static_cast<double>(npcs));
  return true;
}

config::LoadedWorld make_town(int npcs) { return config::parse_world(big_town_text(npcs)); }

}  // namespace
}  // namespace world_npc

int main(int count, char** words) {
  using namespace world_npc;
  fmt::print("   NPCs   actions  ns/action  ns/timer   ratio  encounters  bytes/NPC\n");
  bool ok = true;
  for (int i = 1; i < count; ++i) ok = report(config::load_world(words[i])) && ok;
  for (const int npcs : {10'000, 100'000}) {
    if (count > 1) break;
    const config::LoadedWorld town = make_town(npcs);
    ok = report(town) && ok;
  }
  return ok ? 0 : 1;
}
