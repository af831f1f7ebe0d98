#include "memory/turn_index.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "memory/terms.h"

namespace world_npc::memory {
namespace {

// What a word counts for in the turns around the one that holds it, within one sitting. An answer seldom repeats its
// question's words, and a subject is seldom named in every turn that is about it.
constexpr std::array kNeighbourWeights{0.4, 0.5, 1.0, 0.7, 0.4};
constexpr std::ptrdiff_t kNeighbourReach = kNeighbourWeights.size() / 2;
constexpr double kAnswerWeight = 0.9;
constexpr double kSubjectWeight = 0.25;
constexpr std::ptrdiff_t kSubjectReach = 8;
// For the mentions nearby besides the one that counts most.
constexpr double kRepetitionWeight = 0.2;
constexpr WorldTime kSilenceBetweenSittings = 30 * kMsPerMinute;

double weight_at(std::ptrdiff_t offset, bool from_question) {
  if (offset == 1 && from_question) return kAnswerWeight;
  return std::abs(offset) <= kNeighbourReach ? kNeighbourWeights[offset + kNeighbourReach] : kSubjectWeight;
}

// BM25's inverse document frequency.
double rarity(std::size_t holders, std::size_t turns) {
  return std::log((static_cast<double>(turns) + 1) / (static_cast<double>(holders) + 0.5));
}

// So that "in May" or "3 June 2026" favours what was said then.
std::string date_terms(Date date) {
  constexpr std::array kMonths{"january", "february", "march",     "april",   "may",      "june",
                               "july",    "august",   "september", "october", "november", "december"};
  const std::chrono::year_month_day day{std::chrono::sys_days(std::chrono::days(static_cast<int>(date)))};
  return fmt::format("{} {} {}", static_cast<unsigned>(day.day()), kMonths[static_cast<unsigned>(day.month()) - 1],
                     static_cast<int>(day.year()));
}

}  // namespace

TurnIndex::TurnIndex() : database_(Database::kInMemory) {
  database_.script(
      "CREATE VIRTUAL TABLE turns USING fts5(words, date, content='', detail=column, columnsize=0, "
      "tokenize='porter ascii')");
}

void TurnIndex::add(const std::vector<Turn>& turns) {
  if (turns.empty()) return;
  database_.run("BEGIN");
  for (const Turn& turn : turns) {
    database_.run("INSERT INTO turns(rowid, words, date) VALUES(?, ?, ?)", std::ssize(entries_),
                  fmt::to_string(fmt::join(search_terms(turn.text), " ")), date_terms(turn.said.date()));
    const Entry last = entries_.empty() ? Entry{} : entries_.back();
    entries_.push_back({.number = turn.number,
                        .at = turn.at,
                        .sitting = last.sitting + (turn.at - last.at > kSilenceBetweenSittings ? 1 : 0),
                        .asks = turn.text.ends_with('?') || turn.text.ends_with("？"),
                        .stock = turn.stock});
  }
  database_.run("COMMIT");
}

std::size_t TurnIndex::count_before(std::int64_t number) const {
  return std::ranges::lower_bound(entries_, number, {}, &Entry::number) - entries_.begin();
}

std::vector<std::size_t> TurnIndex::holders(const char* sql, std::string_view term, std::size_t first) {
  std::vector<std::size_t> positions;
  // A term has no quote in it, so within quotes it is only text.
  Rows rows = database_.query(sql, fmt::format("\"{}\"", term), static_cast<std::int64_t>(first));
  while (rows.next()) positions.push_back(rows.integer(0));
  return positions;
}

void TurnIndex::score_term(std::string_view term, std::size_t first, std::vector<Score>& scores) {
  const auto dated = holders("SELECT rowid FROM turns WHERE date MATCH ? AND rowid >= ?", term, first);
  for (const std::size_t at : dated) scores[at].value += rarity(dated.size(), size() - first);

  const auto said = holders("SELECT rowid FROM turns WHERE words MATCH ? AND rowid >= ?", term, first);
  if (said.empty()) return;
  std::vector<double> best(size());
  std::vector<double> total(size());
  for (const std::size_t holder : said) {
    for (std::ptrdiff_t offset = -kSubjectReach; offset <= kSubjectReach; ++offset) {
      const std::size_t at = holder + offset;
      if (at >= size() || entries_[at].sitting != entries_[holder].sitting) continue;
      const double weight = weight_at(offset, entries_[holder].asks);
      best[at] = std::max(best[at], weight);
      total[at] += weight;
      if (std::abs(offset) <= kNeighbourReach) scores[at].near_match = true;
    }
  }
  const double worth = rarity(said.size(), size() - first);
  for (std::size_t at = first; at < size(); ++at) {
    if (best[at] > 0) scores[at].value += worth * (best[at] + kRepetitionWeight * std::log1p(total[at] - best[at]));
  }
}

std::vector<std::int64_t> TurnIndex::search(std::string_view query, std::int64_t oldest, bool with_stock) {
  const std::size_t first = count_before(oldest);
  std::vector<Score> scores(size());
  std::vector<std::string> seen;
  for (std::string& term : search_terms(query)) {
    if (seen.size() == kMaxQueryTerms || std::ranges::find(seen, term) != seen.end()) continue;
    score_term(term, first, scores);
    seen.push_back(std::move(term));
  }

  std::vector<std::pair<double, std::int64_t>> ranked;
  for (std::size_t at = first; at < size(); ++at) {
    if (!scores[at].near_match || (entries_[at].stock && !with_stock)) continue;
    ranked.emplace_back(scores[at].value, entries_[at].number);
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
