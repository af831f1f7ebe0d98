#include "memory/turn_index.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <optional>
#include <ranges>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "language/search_terms.h"
#include "language/sentences.h"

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
// A word such as "will" counts for little, and brings a turn back by itself only if this pair has seldom used it.
constexpr double kCommonWordWeight = 0.1;
constexpr std::size_t kMostHoldersOfARareWord = 2;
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
std::vector<std::string> date_terms(Date date, const Language& language) {
  const std::chrono::year_month_day day{std::chrono::sys_days(std::chrono::days(static_cast<int>(date)))};
  const std::string month = language.month_name(static_cast<int>(static_cast<unsigned>(day.month())));
  return language::index_terms(
      fmt::format("{} {} {}", static_cast<unsigned>(day.day()), month, static_cast<int>(day.year())), language);
}

// The positions from `first` on that have any of the terms.
template <class Holders>
std::vector<std::uint32_t> holders_of(const Holders& holders, const std::vector<std::string>& terms,
                                      std::size_t first) {
  std::vector<std::uint32_t> positions;
  for (const std::string& term : terms) {
    const auto found = holders.find(term);
    if (found == holders.end()) continue;
    positions.insert(positions.end(), std::ranges::lower_bound(found->second, first), found->second.end());
  }
  std::ranges::sort(positions);
  positions.erase(std::unique(positions.begin(), positions.end()), positions.end());
  return positions;
}

}  // namespace

void TurnIndex::add(const std::vector<Turn>& turns) {
  std::optional<Date> date;
  std::vector<std::string> of_date;
  for (const Turn& turn : turns) {
    const auto position = static_cast<std::uint32_t>(entries_.size());
    if (std::exchange(date, turn.said.date()) != turn.said.date()) of_date = date_terms(*date, language_);
    for (const std::string& term : of_date) dates_[term].push_back(position);
    for (const std::string& term : language::index_terms(turn.text, language_)) words_[term].push_back(position);
    const Entry last = entries_.empty() ? Entry{} : entries_.back();
    entries_.push_back({.number = turn.number,
                        .at = turn.at,
                        .sitting = last.sitting + (turn.at - last.at > kSilenceBetweenSittings ? 1 : 0),
                        .asks = language::is_question(turn.text),
                        .withheld = turn.withheld});
  }
}

std::size_t TurnIndex::count_before(std::int64_t number) const {
  return std::ranges::lower_bound(entries_, number, {}, &Entry::number) - entries_.begin();
}

void TurnIndex::spread(const std::vector<std::uint32_t>& said, double worth, bool is_match,
                       std::vector<Score>& scores) const {
  std::vector<double> best(size());
  std::vector<double> total(size());
  for (const std::size_t holder : said) {
    for (std::ptrdiff_t offset = -kSubjectReach; offset <= kSubjectReach; ++offset) {
      const std::size_t at = holder + offset;
      if (at >= size() || entries_[at].sitting != entries_[holder].sitting) continue;
      const double weight = weight_at(offset, entries_[holder].asks);
      best[at] = std::max(best[at], weight);
      total[at] += weight;
      if (is_match && std::abs(offset) <= kNeighbourReach) scores[at].near_match = true;
    }
  }
  for (std::size_t at = 0; at < size(); ++at) {
    if (best[at] > 0) scores[at].value += worth * (best[at] + kRepetitionWeight * std::log1p(total[at] - best[at]));
  }
}

std::vector<std::int64_t> TurnIndex::search(std::string_view query, std::int64_t oldest, bool with_withheld) const {
  const std::size_t first = count_before(oldest);
  std::vector<Score> scores(size());
  const auto wanted = language::query_terms(query, language_);
  for (const auto& [forms, is_common] : wanted | std::views::take(kMaxQueryTerms)) {
    const auto dated = holders_of(dates_, forms, first);
    for (const std::size_t at : dated) scores[at].value += rarity(dated.size(), size() - first);
    const auto said = holders_of(words_, forms, first);
    const double worth = rarity(said.size(), size() - first) * (is_common ? kCommonWordWeight : 1);
    if (!said.empty()) spread(said, worth, !is_common || said.size() <= kMostHoldersOfARareWord, scores);
  }

  std::vector<std::pair<double, std::int64_t>> ranked;
  for (std::size_t at = first; at < size(); ++at) {
    if (!scores[at].near_match || (entries_[at].withheld && !with_withheld)) continue;
    ranked.emplace_back(scores[at].value, entries_[at].number);
  }
  std::ranges::sort(ranked, std::greater());  // Of equals, the later comes first.
  std::vector<std::int64_t> numbers(ranked.size());
  std::ranges::transform(ranked, numbers.begin(), [](const auto& each) { return each.second; });
  return numbers;
}

}  // namespace world_npc::memory
