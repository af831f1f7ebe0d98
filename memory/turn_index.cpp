#include "memory/turn_index.h"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "memory/terms.h"

namespace world_npc::memory {
namespace {

// What a word counts for in the turns around the one that holds it. An answer seldom repeats its question's words.
constexpr std::array kNeighbourWeights{0.4, 0.5, 1.0, 0.7, 0.4};
constexpr std::ptrdiff_t kReach = kNeighbourWeights.size() / 2;

}  // namespace

TurnIndex::TurnIndex() : database_(Database::kInMemory) {
  database_.script(
      "CREATE VIRTUAL TABLE words USING fts5(terms, content='', detail=none, columnsize=0, tokenize='porter ascii')");
}

void TurnIndex::add(const std::vector<Turn>& turns) {
  if (turns.empty()) return;
  database_.run("BEGIN");
  for (const Turn& turn : turns) {
    const std::vector<std::string> terms = search_terms(turn.text);
    database_.run("INSERT INTO words(rowid, terms) VALUES(?, ?)", std::ssize(entries_),
                  fmt::to_string(fmt::join(terms, " ")));
    entries_.push_back({turn.number, terms.size(), turn.stock});
  }
  database_.run("COMMIT");
}

std::size_t TurnIndex::count_before(std::int64_t number) const {
  return std::ranges::lower_bound(entries_, number, {}, &Entry::number) - entries_.begin();
}

void TurnIndex::score_term(std::string_view term, std::size_t first, std::vector<double>& scores) {
  std::vector<double> weights(scores.size());
  double matches = 0;
  // A term has no quote in it, so within quotes it is only text.
  Rows rows = database_.query("SELECT rowid FROM words WHERE words MATCH ? AND rowid >= ?", fmt::format("\"{}\"", term),
                              static_cast<std::int64_t>(first));
  for (; rows.next(); ++matches) {
    for (std::ptrdiff_t offset = -kReach; offset <= kReach; ++offset) {
      const auto at = static_cast<std::size_t>(rows.integer(0) + offset);
      if (at < weights.size()) weights[at] = std::max(weights[at], kNeighbourWeights[offset + kReach]);
    }
  }
  const double rarity = std::log(1 + (static_cast<double>(size() - first) - matches + 0.5) / (matches + 0.5));
  for (std::size_t at = first; at < scores.size(); ++at) scores[at] += rarity * weights[at];
}

std::vector<std::int64_t> TurnIndex::search(std::string_view query, std::int64_t oldest, bool with_stock) {
  const std::size_t first = count_before(oldest);
  std::vector<double> scores(size());
  std::vector<std::string> seen;
  for (std::string& term : search_terms(query)) {
    if (seen.size() == kMaxQueryTerms || std::ranges::find(seen, term) != seen.end()) continue;
    score_term(term, first, scores);
    seen.push_back(std::move(term));
  }

  std::vector<std::pair<double, std::int64_t>> ranked;
  for (std::size_t at = first; at < size(); ++at) {
    if (scores[at] > 0 && (with_stock || !entries_[at].stock)) ranked.emplace_back(scores[at], entries_[at].number);
  }
  std::ranges::sort(ranked, std::greater());  // Of equals, the later comes first.
  std::vector<std::int64_t> numbers(ranked.size());
  std::ranges::transform(ranked, numbers.begin(), [](const auto& each) { return each.second; });
  return numbers;
}

TurnIndex& IndexCache::use(std::int64_t pair_row, bool with_private, std::int64_t oldest) {
  const auto found = std::ranges::find_if(
      slots_, [&](const Slot& slot) { return slot.pair_row == pair_row && slot.with_private == with_private; });
  if (found != slots_.end() && 2 * found->index.count_before(oldest) <= found->index.size()) {
    slots_.splice(slots_.begin(), slots_, found);
  } else {
    if (found != slots_.end()) slots_.erase(found);
    slots_.emplace_front();
    slots_.front().pair_row = pair_row;
    slots_.front().with_private = with_private;
  }
  std::size_t turns = 0;
  for (const Slot& slot : slots_) turns += slot.index.size();
  while (slots_.size() > 1 && (turns > max_turns_ || slots_.size() > kMaxIndexes)) {
    turns -= slots_.back().index.size();
    slots_.pop_back();
  }
  return slots_.front().index;
}

void IndexCache::drop(std::int64_t pair_row) {
  slots_.remove_if([&](const Slot& slot) { return slot.pair_row == pair_row; });
}

}  // namespace world_npc::memory
