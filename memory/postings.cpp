#include "memory/postings.h"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace world_npc::memory {
namespace {

// Each search reads all of these, and each packing copies all the rest.
constexpr std::size_t kMostLoose = 512;

void write_gap(std::vector<std::uint8_t>& bytes, std::uint32_t gap) {
  for (; gap >= 0x80; gap >>= 7) bytes.push_back(static_cast<std::uint8_t>(gap | 0x80));
  bytes.push_back(static_cast<std::uint8_t>(gap));
}

}  // namespace

std::pair<std::uint32_t, std::uint32_t> Postings::gaps_of(language::TermHash term) const {
  const auto list = std::ranges::lower_bound(lists_, term, {}, &List::term);
  if (list == lists_.end() || list->term != term) return {};
  return {list == lists_.begin() ? 0 : std::prev(list)->end, list->end};
}

// By term, a byte at a time, which keeps each term's positions in order.
void Postings::sort_loose() {
  std::vector<Posting> sorted(loose_.size());
  for (int shift = 0; shift < 32; shift += 8) {
    std::array<std::size_t, 256> places{};
    for (const Posting& posting : loose_) ++places[posting.term >> shift & 0xFF];
    std::exclusive_scan(places.begin(), places.end(), places.begin(), std::size_t{0});
    for (const Posting& posting : loose_) sorted[places[posting.term >> shift & 0xFF]++] = posting;
    loose_.swap(sorted);
  }
}

void Postings::pack_if_due() {
  if (loose_.size() < kMostLoose) return;
  sort_loose();
  std::vector<List> lists;
  std::vector<std::uint8_t> gaps;
  lists.reserve(lists_.size() + kMostLoose);
  gaps.reserve(gaps_.size() + 2 * loose_.size());
  auto list = lists_.begin();
  std::uint32_t copied = 0;
  for (auto added = loose_.begin(); added != loose_.end() || list != lists_.end();) {
    const bool is_old = list != lists_.end() && (added == loose_.end() || list->term <= added->term);
    const language::TermHash term = is_old ? list->term : added->term;
    const std::uint32_t begin = std::exchange(copied, is_old ? (list++)->end : copied);
    gaps.insert(gaps.end(), gaps_.begin() + begin, gaps_.begin() + copied);
    if (added != loose_.end() && added->term == term) {
      std::uint32_t last = 0;
      for (std::uint32_t at = begin; at < copied;) last += read_gap(at);
      for (bool is_first = !is_old; added != loose_.end() && added->term == term; ++added, is_first = false) {
        if (is_first || added->position > last) write_gap(gaps, added->position - last);
        last = added->position;
      }
    }
    lists.push_back({term, static_cast<std::uint32_t>(gaps.size())});
  }
  // Copies, which have no room to spare.
  *this = Postings();
  lists_ = lists;
  gaps_ = gaps;
}

std::size_t Postings::bytes() const {
  return lists_.capacity() * sizeof(List) + gaps_.capacity() + loose_.capacity() * sizeof(Posting);
}

}  // namespace world_npc::memory
