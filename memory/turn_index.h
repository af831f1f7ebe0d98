#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/string_map.h"
#include "language/language.h"
#include "town/turn.h"

// Search indexes live only in memory, so that an erase has nothing more to clear from the disk. Private to this folder.
namespace world_npc::memory {

// Over one pair's public turns, or over all of them.
class TurnIndex {
 public:
  static constexpr std::size_t kMaxQueryTerms = 512;

  explicit TurnIndex(Language language) : language_(std::move(language)) {}

  [[nodiscard]] const Language& language() const { return language_; }
  // Oldest first, and each later than last_number().
  void add(const std::vector<Turn>& turns);
  [[nodiscard]] std::int64_t last_number() const { return entries_.empty() ? 0 : entries_.back().number; }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }

  // The numbers of the turns that match or stand beside a match, best first. Those before `oldest` count for nothing.
  [[nodiscard]] std::vector<std::int64_t> search(std::string_view query, std::int64_t oldest, bool with_withheld) const;

 private:
  struct Entry {
    std::int64_t number = 0;
    WorldTime at = 0;
    std::int32_t sitting = 0;  // Rises after each long silence.
    bool asks = false;
    bool withheld = false;
  };
  struct Score {
    double value = 0;
    bool near_match = false;
  };

  using Holders = StringMap<std::vector<std::uint32_t>>;  // The positions in entries_ that have each term.

  [[nodiscard]] std::size_t count_before(std::int64_t number) const;
  void spread(const std::vector<std::uint32_t>& said, double worth, bool is_match, std::vector<Score>& scores) const;

  Language language_;
  std::vector<Entry> entries_;
  Holders words_;
  Holders dates_;
};

}  // namespace world_npc::memory
