#include "society/gossip.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

namespace world_npc::society {
namespace {

// A chance. For a witness with fresh news and a stranger, it is 0.01 at importance 1, 0.25 at 5 and 0.64 at 8.
double eagerness(const Society& society, NpcId teller, NpcId hearer, int liking, const Belief& belief,
                 const Story& story, CalendarTime now) {
  const Happening& happening = *story.happening;
  if (teller == story.host && now < happening.invites->end) return liking <= kCurtLiking ? 0 : 1;
  const double weight = static_cast<double>(happening.importance) / kMaxImportance;
  // News is stale long before it is forgotten.
  const double left = Belief{}.strength(story, now);
  const double freshness = left * left * left * left;
  double chance = weight * weight * freshness * belief.credence / Belief::kSeen * (1 + liking / 100.0);
  if (!happening.about.empty()) chance *= 1.25;
  for (const NpcId subject : story.named) {
    if (subject == hearer && !happening.invites) return 0;  // Not to their face.
    if (std::abs(society.liking(hearer, subject)) >= kFriendLiking) return 1.5 * chance;
  }
  return chance;
}

}  // namespace

Telling likeliest_telling(const Society& society, NpcId one, NpcId other, CalendarTime now) {
  Telling best;
  const auto consider = [&](NpcId teller, NpcId hearer) {
    const std::vector<Belief>& heard_before = society.person(hearer).beliefs;
    std::optional<std::array<int, 2>> likings;  // The teller's, and the hearer's.
    for (const Belief& belief : society.person(teller).beliefs) {
      // Most of what neighbours know, they both do.
      if (std::ranges::find(heard_before, belief.story, &Belief::story) != heard_before.end()) continue;
      const Story* story = society.story(belief.story);
      if (story == nullptr || !story->happening->spreads || belief.strength(*story, now) <= 0) continue;
      if (!likings) likings = {society.liking(teller, hearer), society.liking(hearer, teller)};
      if (likings->front() <= kEnemyLiking) return;
      // What the hearer would forget at once is not worth telling.
      if (Belief{.credence = credence_of_hearsay(belief, likings->back())}.strength(*story, now) <= 0) continue;
      const double chance = eagerness(society, teller, hearer, likings->front(), belief, *story, now);
      if (chance > best.chance) best = {teller, story->number, chance};
    }
  };
  consider(one, other);
  consider(other, one);
  return best;
}

}  // namespace world_npc::society
