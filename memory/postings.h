#pragma once

#include <cstdint>
#include <vector>

#include "language/term_hasher.h"

namespace world_npc::memory {

// Which positions have each term, in little over a byte for each. Private to this folder.
class Postings {
 public:
  // No position is below an earlier one. A repeat does no harm.
  void add(language::TermHash term, std::uint32_t position) { loose_.push_back({term, position}); }
  // Call it after adding. Its cost is shared among many adds.
  void pack_if_due();

  // In rising order, perhaps with repeats.
  template <class Visit>
  void for_each(language::TermHash term, const Visit& visit) const {
    const auto [begin, end] = gaps_of(term);
    for (std::uint32_t at = begin, position = 0; at < end;) visit(position += read_gap(at));
    for (const Posting& posting : loose_) {
      if (posting.term == term) visit(posting.position);
    }
  }

  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Posting {
    language::TermHash term = 0;
    std::uint32_t position = 0;
  };
  struct List {
    language::TermHash term = 0;
    std::uint32_t end = 0;  // In gaps_. It begins where the one before it ends.
  };

  [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> gaps_of(language::TermHash term) const;
  [[nodiscard]] std::uint32_t read_gap(std::uint32_t& at) const {
    std::uint32_t gap = 0;
    for (int shift = 0;; shift += 7) {
      const std::uint32_t byte = gaps_[at++];
      gap |= (byte & 0x7F) << shift;
      if (byte < 0x80) return gap;
    }
  }
  void sort_loose();

  std::vector<List> lists_;         // By term.
  std::vector<std::uint8_t> gaps_;  // From each position to the next, seven bits to a byte.
  std::vector<Posting> loose_;      // Added since the last packing.
};

}  // namespace world_npc::memory
