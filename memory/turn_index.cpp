#include "memory/turn_index.h"

#include <algorithm>
#include <array>
#include <bit>
#include <chrono>
#include <cmath>
#include <optional>
#include <ranges>
#include <utility>

#include <fmt/format.h>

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

// BM25's inverse document frequency.
double rarity(std::size_t holders, std::size_t turns) {
  return std::log((static_cast<double>(turns) + 1) / (static_cast<double>(holders) + 0.5));
}

// So that "in May" or "3 June 2026" favours what was said then.
std::string in_words(Date date, const Language& language) {
  const std::chrono::year_month_day day{std::chrono::sys_days(std::chrono::days(static_cast<int>(date)))};
  const std::string month = language.month_name(static_cast<int>(static_cast<unsigned>(day.month())));
  return fmt::format("{} {} {}", static_cast<unsigned>(day.day()), month, static_cast<int>(day.year()));
}

// A set of positions, read through a window of those within kSubjectReach of one: its lowest bit is the earliest.
class Positions {
 public:
  static constexpr std::uint32_t kMiddle = 1 << kSubjectReach;
  static constexpr std::uint32_t kWhole = 2 * kMiddle * kMiddle - 1;

  explicit Positions(std::size_t size) : bytes_(size / 8 + 3) {}

  void add(std::size_t at) {
    std::uint8_t& byte = bytes_[at / 8 + 1];
    count_ += ~byte >> at % 8 & 1;
    byte |= 1 << at % 8;
  }
  [[nodiscard]] std::size_t count() const { return count_; }
  // Shifted right by n, up to 7, its low bits are the window of the position 8 * `eight` + n.
  [[nodiscard]] std::uint32_t windows(std::size_t eight) const {
    return bytes_[eight] | bytes_[eight + 1] << 8 | bytes_[eight + 2] << 16;
  }

 private:
  static_assert(kSubjectReach == 8);

  std::vector<std::uint8_t> bytes_;
  std::size_t count_ = 0;
};

// The positions from `first` on that have any of the terms.
Positions holders_of(const Postings& postings, const std::vector<std::string>& terms, std::size_t first,
                     std::size_t size) {
  Positions holders(size);
  for (const std::string& term : terms) {
    postings.for_each(language::hash_of_term(term), [&](std::uint32_t at) {
      if (at >= first) holders.add(at);
    });
  }
  return holders;
}

// What a word counts for in a turn, by the window of the turns that hold it. A common word is near nearly every turn,
// so this is looked up.
class Weights {
 public:
  static constexpr int kFarBits = kSubjectReach - kNeighbourReach;
  static constexpr std::uint32_t kNear = (1 << kNeighbourWeights.size()) - 1;
  static constexpr std::uint32_t kFar = (1 << kFarBits) - 1;

  Weights() {
    for (std::uint32_t far = 0; far <= kFar; ++far) counts_[far] = static_cast<std::uint8_t>(std::popcount(far));
    for (const bool answers : {false, true}) {
      for (int far = 0; far <= 2 * kFarBits; ++far) {
        for (std::uint32_t near = 0; near <= kNear; ++near)
          table_[answers ? 1 : 0][far][near] = work_out(near, far, answers);
      }
    }
  }

  [[nodiscard]] double of(std::uint32_t window, bool answers) const {
    const int far = counts_[window & kFar] + counts_[window >> (kFarBits + kNeighbourWeights.size())];
    return table_[answers ? 1 : 0][far][window >> kFarBits & kNear];
  }

 private:
  static double work_out(std::uint32_t near, int far, bool answers) {
    double best = far > 0 ? kSubjectWeight : 0;
    double total = far * kSubjectWeight;
    for (std::ptrdiff_t offset = -kNeighbourReach; offset <= kNeighbourReach; ++offset) {
      if ((near >> (kNeighbourReach - offset) & 1) == 0) continue;
      const double weight = offset == 1 && answers ? kAnswerWeight : kNeighbourWeights[offset + kNeighbourReach];
      best = std::max(best, weight);
      total += weight;
    }
    return best + kRepetitionWeight * std::log1p(total - best);
  }

  std::array<std::uint8_t, kFar + 1> counts_{};
  std::array<std::array<std::array<double, kNear + 1>, 2 * kFarBits + 1>, 2> table_{};
};

// std::vector would double, and most indexes grow by two turns at a time.
template <class Item>
void make_room(std::vector<Item>& items, std::size_t more) {
  if (items.size() + more > items.capacity()) items.reserve(items.size() + items.size() / 8 + more);
}

}  // namespace

// Each turn's score for one query.
class TurnIndex::Scores {
 public:
  Scores(const std::vector<Marks>& marks, std::size_t first) : first_(first), size_(marks.size()), turns_(size_ + 8) {
    for (std::size_t at = 0, sitting = 0; at < size_; ++at) {
      if (marks[at].starts_a_sitting) {
        for (std::size_t back = 1; back <= std::min<std::size_t>(at, kSubjectReach); ++back)
          turns_[at - back].reach &= (Positions::kMiddle << back) - 1;
        sitting = at;
      }
      const std::size_t out_of_reach = kSubjectReach - std::min<std::size_t>(at - sitting, kSubjectReach);
      turns_[at].reach = Positions::kWhole >> out_of_reach << out_of_reach;
      turns_[at].answers = at > 0 && marks[at - 1].asks;
    }
  }

  void add_date(const Positions& dated) {
    const double worth = rarity(dated.count(), size_ - first_);
    for_each_near(dated, [&](Scored& turn, std::uint32_t window) {
      if ((window & Positions::kMiddle) != 0) turn.value += worth;
    });
  }

  void add_word(const Positions& said, bool is_common) {
    static const Weights weights;
    const double worth = rarity(said.count(), size_ - first_) * (is_common ? kCommonWordWeight : 1);
    const bool is_match = !is_common || said.count() <= kMostHoldersOfARareWord;
    const std::uint32_t matching = is_match ? Weights::kNear << Weights::kFarBits : 0;
    for_each_near(said, [&](Scored& turn, std::uint32_t window) {
      turn.value += worth * weights.of(window, turn.answers);
      turn.is_near_a_match |= (window & matching) != 0;
    });
  }

  [[nodiscard]] std::optional<double> of(std::size_t at) const {
    return turns_[at].is_near_a_match ? std::optional(turns_[at].value) : std::nullopt;
  }

 private:
  struct Scored {
    double value = 0;
    std::uint32_t reach = 0;  // The part of its window that is in its own sitting.
    bool answers = false;     // It follows a question.
    bool is_near_a_match = false;
  };

  template <class Visit>
  void for_each_near(const Positions& positions, const Visit& visit) {
    for (std::size_t eight = first_ / 8; positions.count() > 0 && 8 * eight < size_; ++eight) {
      const std::uint32_t windows = positions.windows(eight);
      for (std::size_t n = 0; windows != 0 && n < 8; ++n) {
        Scored& turn = turns_[8 * eight + n];
        visit(turn, windows >> n & turn.reach);
      }
    }
  }

  std::size_t first_;
  std::size_t size_;
  std::vector<Scored> turns_;  // Padded, so that eight can always be visited.
};

void TurnIndex::add(const std::vector<Turn>& turns) {
  language::TermHasher hasher(language_);
  std::optional<Date> date;
  std::vector<language::TermHash> of_date;
  make_room(numbers_, turns.size());
  make_room(marks_, turns.size());
  for (const Turn& turn : turns) {
    const auto position = static_cast<std::uint32_t>(numbers_.size());
    if (std::exchange(date, turn.said.date()) != turn.said.date())
      of_date = hasher.hashes_of(in_words(*date, language_));
    for (const language::TermHash term : of_date) dates_.add(term, position);
    for (const language::TermHash term : hasher.hashes_of(turn.text)) words_.add(term, position);
    numbers_.push_back(turn.number);
    marks_.push_back({.starts_a_sitting = turn.at - std::exchange(last_at_, turn.at) > kSilenceBetweenSittings,
                      .asks = language::is_question(turn.text),
                      .withheld = turn.withheld});
  }
  words_.pack_if_due();
  dates_.pack_if_due();
}

std::size_t TurnIndex::bytes() const {
  return numbers_.capacity() * sizeof(std::int64_t) + marks_.capacity() * sizeof(Marks) + words_.bytes() +
         dates_.bytes();
}

std::vector<std::int64_t> TurnIndex::search(std::string_view query, std::int64_t oldest, bool with_withheld,
                                            std::size_t most) const {
  const std::size_t size = numbers_.size();
  const std::size_t first = std::ranges::lower_bound(numbers_, oldest) - numbers_.begin();
  Scores scores(marks_, first);
  const auto wanted = language::query_terms(query, language_);
  for (const auto& [forms, is_common] : wanted | std::views::take(kMaxQueryTerms)) {
    scores.add_date(holders_of(dates_, forms, first, size));
    scores.add_word(holders_of(words_, forms, first, size), is_common);
  }

  std::vector<std::pair<double, std::int64_t>> ranked;
  ranked.reserve(size - first);
  for (std::size_t at = size; at-- > first;) {
    if (const auto score = scores.of(at); score && (with_withheld || !marks_[at].withheld))
      ranked.emplace_back(*score, numbers_[at]);
  }
  std::vector<std::int64_t> numbers(std::min(ranked.size(), most));
  // Of equals, the later comes first.
  std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(numbers), std::greater());
  for (std::size_t rank = 0; rank < numbers.size(); ++rank) numbers[rank] = ranked[rank].second;
  return numbers;
}

}  // namespace world_npc::memory
