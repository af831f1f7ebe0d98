#include "memory/summaries.h"

#include "base/text.h"
#include "memory/recall.h"

namespace world_npc::memory {
namespace {

// Folding starts before a turn can drop out of a session's recent ones, and leaves the latest word for word.
constexpr std::int64_t kTurnsThatStartAFold = Recall::kRecentTurns - 4;
constexpr std::int64_t kTurnsLeftUnfolded = 6;
constexpr std::int64_t kMostTurnsInAFold = 40;
constexpr int kMostTokensInAFold = 1500;

// How many of the turns, from the oldest, one summary call should take.
std::size_t fold_size(const std::vector<Turn>& waiting) {
  std::size_t size = 0;
  for (int tokens = 0; size + kTurnsLeftUnfolded < waiting.size(); ++size) {
    tokens += estimate_tokens(waiting[size].text);
    if (size > 0 && tokens > kMostTokensInAFold) break;
  }
  // A reply is folded with what it answers.
  return size > 1 && waiting[size].role == TurnRole::assistant ? size - 1 : size;
}

}  // namespace

storage::Talk read_unsummarized(storage::Tables& tables, const Pair& pair) {
  return tables.read_talk(pair,
                          {.with_private = true, .turns = kMostTurnsInAFold + kTurnsLeftUnfolded, .latest = false});
}

std::optional<SummaryWork> summary_work(storage::Talk unsummarized) {
  for (const bool is_private : {false, true}) {
    storage::Thread& thread = unsummarized.threads[is_private ? 1 : 0];
    if (std::ssize(thread.turns) < kTurnsThatStartAFold) continue;
    thread.turns.resize(fold_size(thread.turns));
    return SummaryWork{unsummarized.id, is_private, std::move(thread.summary), std::move(thread.turns)};
  }
  return std::nullopt;
}

void put_summary(storage::Tables& tables, const SummaryWork& work, std::string_view summary) {
  if (summary.empty()) return;
  tables.put_summary(work.talk, work.is_private, work.turns.front().number, work.turns.back().number, summary);
}

}  // namespace world_npc::memory
