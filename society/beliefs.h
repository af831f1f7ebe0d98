#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

#include "base/ids.h"
#include "base/label.h"
#include "town/happening.h"

// What an NPC believes, and how that fades (docs/society.md).
namespace world_npc::society {

// A happening that someone may still remember, with its ids looked up.
struct Story {
  std::uint64_t number = 0;  // Beliefs go by this, which is never used again and names no one.
  std::shared_ptr<const Happening> happening;
  Label text;
  CalendarTime since;
  WorldTime seen_at = 0;
  std::vector<NpcId> named;  // In its text.
  NpcId host = kNo<NpcId>;
  LocationId venue = kNo<LocationId>;  // None unless it invites to a place that is still there.

  // An invitation is as fresh as ever until the gathering is over.
  [[nodiscard]] CalendarTime fades_from() const { return happening->invites ? happening->invites->end : since; }
  // A witness's memory: 2 days at importance 1, 26 at 5 and 101 at 10.
  [[nodiscard]] std::int64_t lifetime_ms() const {
    return (1 + happening->importance * happening->importance) * kMsPerDay;
  }
  [[nodiscard]] CalendarTime forgotten_at() const { return {fades_from().ms + lifetime_ms()}; }
};

struct Belief {
  static constexpr int kSeen = 100;

  std::uint64_t story = 0;
  WorldTime at = 0;
  NpcId teller = kNo<NpcId>;
  // Never above the teller's, so no one remembers a thing for longer than the one who told them.
  std::uint8_t credence = kSeen;
  Absence excuse = Absence::none;  // What it made of an invitation when it heard.

  [[nodiscard]] bool was_seen() const { return credence == kSeen; }
  // From 1 for what has just been seen. At 0 or below, it is forgotten.
  [[nodiscard]] double strength(const Story& of, CalendarTime now) const {
    const auto age_ms = static_cast<double>(std::max<std::int64_t>(now.ms - of.fades_from().ms, 0));
    return static_cast<double>(credence) / kSeen - age_ms / static_cast<double>(of.lifetime_ms());
  }
  // What it does to the liking for the resident that it is about.
  [[nodiscard]] int liking(const Story& of) const { return of.happening->liking * credence / kSeen; }
};

// What a hearer makes of it: 60% at most, and less with each mouth that it has passed or the less it likes the teller.
[[nodiscard]] inline std::uint8_t credence_of_hearsay(const Belief& tellers, int liking_for_teller) {
  constexpr int kMost = 60;
  constexpr int kLeast = 20;
  const int trust_percent = 80 + liking_for_teller / 5;
  return static_cast<std::uint8_t>(std::max(std::min<int>(tellers.credence, kMost) * trust_percent / 100, kLeast));
}

}  // namespace world_npc::society
