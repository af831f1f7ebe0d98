#pragma once

#include <cstdint>
#include <list>
#include <string_view>
#include <vector>

#include "memory/database.h"
#include "town/turn.h"

// Search indexes live only in memory, since FTS5 keeps deleted words on disk. Private to this folder.
namespace world_npc::memory {

// Over one pair's public turns, or over all of them.
class TurnIndex {
 public:
  static constexpr std::size_t kMaxQueryTerms = 128;

  TurnIndex();

  // Oldest first, and each later than last_number().
  void add(const std::vector<Turn>& turns);
  [[nodiscard]] std::int64_t last_number() const { return entries_.empty() ? 0 : entries_.back().number; }
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] std::size_t count_before(std::int64_t number) const;

  // The numbers of the turns that match or stand beside a match, best first. Those before `oldest` count for nothing.
  [[nodiscard]] std::vector<std::int64_t> search(std::string_view query, std::int64_t oldest, bool with_stock);

 private:
  struct Entry {
    std::int64_t number = 0;
    WorldTime at = 0;
    std::int32_t sitting = 0;  // Rises after each long silence.
    bool asks = false;
    bool stock = false;
  };
  struct Score {
    double value = 0;
    bool near_match = false;
  };

  [[nodiscard]] std::vector<std::size_t> holders(const char* sql, std::string_view term, std::size_t first);
  void score_term(std::string_view term, std::size_t first, std::vector<Score>& scores);

  Database database_;
  std::vector<Entry> entries_;  // A turn's position here is its row in the index.
};

// Keeps the indexes that were used last.
class IndexCache {
 public:
  static constexpr std::size_t kMaxIndexes = 128;

  explicit IndexCache(std::int64_t max_turns) : max_turns_(static_cast<std::size_t>(max_turns)) {}

  // Valid until the next call. Empty if it is new, or if most of what it held came before `oldest`.
  [[nodiscard]] TurnIndex& use(std::int64_t pair_row, bool with_private, std::int64_t oldest);
  void drop(std::int64_t pair_row);
  void clear() { slots_.clear(); }

 private:
  struct Slot {
    std::int64_t pair_row = 0;
    bool with_private = false;
    TurnIndex index;
  };

  std::size_t max_turns_;
  std::list<Slot> slots_;  // The latest first.
};

}  // namespace world_npc::memory
