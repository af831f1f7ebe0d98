#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "language/language.h"
#include "memory/postings.h"
#include "town/turn.h"

// Search indexes live only in memory, so that an erase has nothing more to clear from the disk. Private to this folder.
namespace world_npc::memory {

// Over one pair's public turns, or over all of them. It holds hashes of their words, and no text.
class TurnIndex {
 public:
  static constexpr std::size_t kMaxQueryTerms = 512;

  explicit TurnIndex(Language language) : language_(std::move(language)) {}

  [[nodiscard]] const Language& language() const { return language_; }
  // Oldest first, and each later than last_number().
  void add(const std::vector<Turn>& turns);
  [[nodiscard]] std::int64_t last_number() const { return numbers_.empty() ? 0 : numbers_.back(); }
  [[nodiscard]] std::size_t bytes() const;

  // The numbers of the `most` best turns that match or stand beside a match, best first. Those before `oldest` count
  // for nothing.
  [[nodiscard]] std::vector<std::int64_t> search(std::string_view query, std::int64_t oldest, bool with_withheld,
                                                 std::size_t most) const;

 private:
  struct Marks {
    bool starts_a_sitting : 1 = false;  // It follows a long silence.
    bool asks : 1 = false;
    bool withheld : 1 = false;
  };
  class Scores;

  Language language_;
  std::vector<std::int64_t> numbers_;  // By position, as are the marks.
  std::vector<Marks> marks_;
  WorldTime last_at_ = 0;
  Postings words_;
  Postings dates_;
};

}  // namespace world_npc::memory
