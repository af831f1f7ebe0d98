// Fills a state file with talk between the resident uN and the NPC npcM, where M is N modulo NPCS. Each pair has had a
// sitting of ten turns a day until 4 March 2026, and has a summary. Then prints messages of the same kind, one a line.
// Usage: bench_long_talks FILE WORLD_ID NPCS PAIRS TURNS MESSAGES
#include <fmt/format.h>

#include "bench/memory/made_up_talk.h"
#include "bench/memory/open_memory.h"

namespace world_npc::memory {
namespace {

constexpr int kTurnsInASitting = 10;
constexpr std::int64_t kLastDay = 20'516;

void fill(storage::Store& store, int npcs, int pairs, int turn_count) {
  const auto pair_of = [&](int number) {
    return Pair{fmt::format("npc{}", number % npcs), fmt::format("u{}", number)};
  };
  Random random{1};
  for (int days_ago = turn_count / kTurnsInASitting; days_ago-- > 0;) {
    const auto add = [&](storage::Tables& tables) {
      for (int number = 0; number < pairs; ++number) {
        std::vector<Turn> turns;
        for (int turn = 0; turn < kTurnsInASitting; ++turn) {
          const std::int64_t at = (kLastDay - days_ago) * kMsPerDay + turn * kMsPerMinute;
          turns.push_back({.role = turn % 2 == 0 ? TurnRole::user : TurnRole::assistant,
                           .text = made_up_sentence(random),
                           .at = at,
                           .said = {at}});
        }
        tables.add_turns(pair_of(number), turns, turn_count);
      }
    };
    must(store.run(add, storage::Access::write));
  }
  const auto summarize = [&](storage::Tables& tables) {
    // From 6 to 18 turns wait, so that as many summaries come due as in a town that has been running.
    for (int number = 0; number < pairs; ++number)
      tables.put_summary(tables.read_talk(pair_of(number), {}).id, false, 1, turn_count - 6 - 2 * random.between(0, 6),
                         kMadeUpSummary);
  };
  must(store.run(summarize, storage::Access::write));
}

}  // namespace
}  // namespace world_npc::memory

int main(int count, char** words) {
  using namespace world_npc;
  if (count != 7) return 2;
  ThreadPool thread(1);
  const auto store = storage::sqlite::open_store(words[1], words[2], thread).value();
  memory::fill(*store, std::stoi(words[3]), std::stoi(words[4]), std::stoi(words[5]));
  Random random{2};
  for (int left = std::stoi(words[6]); left > 0; --left) fmt::print("{}\n", memory::made_up_sentence(random));
}
