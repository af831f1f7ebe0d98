#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/diagnostic.h"

namespace world_npc::cards {

inline constexpr std::size_t kMaxCardBytes = std::size_t{64} << 20;

struct BookEntry {
  std::string text;
  std::vector<std::string> keys;
};

// What a town can use of a Character Card, with its macros as they were written.
struct Card {
  std::string file;
  std::string name;
  std::string nickname;
  std::string creator;
  std::string personality;
  std::string description;
  std::vector<std::string> greetings;
  std::vector<BookEntry> book;
  std::set<std::string> left_out;  // In words.
};

// Reads V1, V2 or V3, as JSON or in a PNG. Nullopt after adding an error to `problems`.
[[nodiscard]] std::optional<Card> read_card(std::string bytes, const std::string& file, Diagnostics& problems);

}  // namespace world_npc::cards
