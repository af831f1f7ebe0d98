#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/ids.h"
#include "town/conditions/expression.h"

// What an author has NPCs say when no model writes for them (docs/talk.md).
namespace world_npc {

// Where a line fits. With nothing set, it fits anywhere.
struct LineRule {
  std::optional<conditions::Expression> when;
  std::optional<LocationId> at;
  std::string kind;                          // What the second speaker is to the first.
  std::optional<std::array<NpcId, 2>> npcs;  // The first speaker and the second.

  // Among the lines that fit, the highest wins. Two named NPCs count for a little more than a kind.
  [[nodiscard]] int specificity() const {
    const auto conditions =
        when ? 1 + std::ranges::count(when->steps, conditions::Step::Op::both, &conditions::Step::op) : 0;
    return 2 * static_cast<int>(conditions) + (at ? 2 : 0) + (kind.empty() ? 0 : 2) + (npcs ? 3 : 0);
  }
};

// When a stock line fits. The first six are the activity kinds.
enum class Situation : std::uint8_t { work, eat, social, leisure, rest, sleep, walking, stranger, known, any };
inline constexpr std::array<std::string_view, 10> kSituationNames{"work",  "eat",     "social",   "leisure", "rest",
                                                                  "sleep", "walking", "stranger", "known",   "any"};

// Said to a resident. It may hold language::kStockLineValues.
struct StockLine {
  Situation situation = Situation::stranger;
  std::string text;
  LineRule rule;
};

// Lines that two NPCs say in turn. They may hold language::kSmallTalkValues.
struct SmallTalk {
  std::vector<std::string> lines;
  LineRule rule;
};

}  // namespace world_npc
