#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "base/time.h"
#include "town/mind.h"

// What one NPC thinks of the others: as the author wrote it, and as it has grown from their meetings.
namespace world_npc::society {

inline constexpr int kMostGrowth = 40;

struct Tie {
  NpcId to{};
  Date last_met{INT32_MIN};
  std::uint16_t meetings = 0;
  std::int8_t given = 0;  // By the author.
  std::int8_t growth = 0;
  std::int8_t growth_before = 0;  // Before `last_met`.
  bool is_authored = false;

  [[nodiscard]] int liking() const { return with(growth); }
  // A day is planned by this, so that it comes out the same after a restart.
  [[nodiscard]] int liking_at_dawn(Date date) const { return with(last_met < date ? growth : growth_before); }

 private:
  // A dislike that the author wrote never thaws.
  [[nodiscard]] int with(int grown) const {
    return given < 0 ? given : std::min(given + grown, static_cast<int>(conditions::kMaxLiking));
  }
};

// Null if there is none.
[[nodiscard]] inline const Tie* tie_to(std::span<const Tie> ties, NpcId other) {
  const auto tie = std::ranges::find(ties, other, &Tie::to);
  return tie == ties.end() ? nullptr : &*tie;
}

// Counts a meeting. The day's first adds `step` to the liking. Past `most` ties that no author wrote, the weakest goes.
void note_meeting(std::vector<Tie>& ties, NpcId other, Date today, int step, std::size_t most);

}  // namespace world_npc::society
