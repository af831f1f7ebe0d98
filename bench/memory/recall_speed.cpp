// Recall for one pair whose turns are spread among a million others, beside the same pair alone in its state file.

#include <unistd.h>

#include <algorithm>
#include <chrono>

#include <fmt/format.h>

#include "base/random.h"
#include "bench/memory/open_memory.h"
#include "memory/retention.h"

namespace world_npc::memory {
namespace {

constexpr int kExchanges = 1000;
constexpr int kCrowd = 499;
constexpr int kRounds = 15;

struct Timing {
  double first_ms = 1e9;  // Builds the index.
  double later_ms = 1e9;
};

std::string sentence(Random& random) {
  std::string text;
  for (int i = 0; i < 15; ++i) text += fmt::format("w{} ", random.below(1 + random.below(5000)));
  return text;
}

void fill(const std::filesystem::path& path, int others) {
  const OpenMemory memory(path);
  for (int exchange = 0; exchange < kExchanges; ++exchange) {
    const auto add = [=](storage::Tables& tables) {
      for (int resident = 0; resident <= others; ++resident) {
        Random random{mix(resident, exchange)};
        add_turns(tables, {"npc", std::to_string(resident)},
                  {{.text = sentence(random)}, {.role = TurnRole::assistant, .text = sentence(random)}});
      }
    };
    memory.store->submit(add, {}, storage::Access::write);
  }
}

double time_recall(OpenMemory& memory, const std::string& query) {
  const auto start = std::chrono::steady_clock::now();
  const std::size_t found = memory.search({"npc", "0"}, query, 10).size();
  if (found != 10) throw std::runtime_error("recall found too little");
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
}

void improve(Timing& best, const std::filesystem::path& path) {
  OpenMemory memory(path);
  Random random{1};
  const std::string query = sentence(random);
  best.first_ms = std::min(best.first_ms, time_recall(memory, query));
  for (int i = 0; i < 5; ++i) best.later_ms = std::min(best.later_ms, time_recall(memory, query));
}

}  // namespace
}  // namespace world_npc::memory

int main() {
  using namespace world_npc::memory;
  const auto folder = std::filesystem::temp_directory_path() / fmt::format("world-npc-bench-{}", getpid());
  fill(folder / "alone.db", 0);
  fill(folder / "crowd.db", kCrowd);
  Timing alone;
  Timing crowd;
  for (int round = 0; round < kRounds; ++round) {
    improve(alone, folder / "alone.db");
    improve(crowd, folder / "crowd.db");
  }
  std::filesystem::remove_all(folder);
  const double first = crowd.first_ms / alone.first_ms;
  const double later = crowd.later_ms / alone.later_ms;
  fmt::print("first recall: {:.2f} ms alone, {:.2f} ms among a million turns, {:.2f}x\n", alone.first_ms,
             crowd.first_ms, first);
  fmt::print("later recall: {:.2f} ms alone, {:.2f} ms among a million turns, {:.2f}x\n", alone.later_ms,
             crowd.later_ms, later);
}
