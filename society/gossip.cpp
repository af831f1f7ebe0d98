#include "society/gossip.h"

#include <cmath>

namespace world_npc::society {
namespace {

// A chance. For a witness with fresh news and a stranger, it is 0.01 at importance 1, 0.25 at 5 and 0.64 at 8.
double eagerness(const Society& society, NpcId teller, NpcId hearer, const Belief& belief, const Story& story,
                 CalendarTime now) {
  const Happening& happening = *story.happening;
  const int liking = society.liking(teller, hearer);
  if (liking <= kEnemyLiking) return 0;
  if (teller == story.host && now < happening.invites->end) return liking <= kCurtLiking ? 0 : 1;
  const double weight = static_cast<double>(happening.importance) / kMaxImportance;
  // News is stale long before it is forgotten.
  const double freshness = std::pow(Belief{}.strength(story, now), 4);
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
    society.for_each_known(teller, now, [&](const Belief& belief, const Story& story) {
      if (!story.happening->spreads || society.belief(hearer, story, now) != nullptr) return;
      // What the hearer would forget at once is not worth telling.
      const Belief heard{.credence = credence_of_hearsay(belief, society.liking(hearer, teller))};
      const double chance = heard.strength(story, now) > 0 ? eagerness(society, teller, hearer, belief, story, now) : 0;
      if (chance > best.chance) best = {teller, story.number, chance};
    });
  };
  consider(one, other);
  consider(other, one);
  return best;
}

}  // namespace world_npc::society
