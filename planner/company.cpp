#include "planner/company.h"

#include <algorithm>
#include <ranges>

#include "planner/day_edit.h"

namespace world_npc::planner {
namespace {

constexpr std::size_t kMostEnemiesAvoided = 4;
constexpr std::size_t kPlacesTried = 8;
constexpr std::size_t kMostCalls = 3;
constexpr int kShortestStay = 20;
constexpr int kVisitMinutes = 90;
constexpr double kChanceOfAVisit = 0.6;

int length(Stretch time) { return time.end - time.start; }

class Seeker {
 public:
  Seeker(Day& day, const Town& town, const Npc& npc, Random& whims)
      : day_(day), town_(town), npc_(npc), whims_(whims) {}

  void avoid(const Day& enemys) { std::ranges::copy(enemys, std::back_inserter(enemies_at_)); }

  void leave_enemies() {
    for (Activity& activity : day_) {
      if (activity.location == npc_.home || !is_free(activity) || !meets_enemy(activity.location, activity.time))
        continue;
      const bool eats = activity.kind == ActivityKind::eat;
      const Use use = eats ? Use::food : (activity.kind == ActivityKind::social ? Use::social : Use::leisure);
      const auto& places = town_.range_of(npc_).places_for[index(use)];
      activity.location = npc_.home;
      const std::size_t first = places.empty() ? 0 : whims_.below(places.size());
      for (std::size_t i = 0; i < std::min(places.size(), kPlacesTried) && activity.location == npc_.home; ++i) {
        if (const LocationId place = places[(first + i) % places.size()]; suits(place, activity.time))
          activity.location = place;
      }
      if (activity.location == npc_.home && !eats) activity = gap_at_home(town_, npc_, activity.time);
    }
  }

  // Joins them where the two have most time to spare.
  std::optional<Visit> visit(NpcId other, const Day& theirs, int minutes) {
    std::optional<Visit> best;
    int best_score = 0;
    for (const Activity& mine : day_) {
      if (!is_free(mine)) continue;
      for (const Activity& at : theirs) {
        const auto stay = stay_with(mine, at, minutes);
        if (!stay) continue;
        const int score = std::min(length(stay->time), minutes) + (at.kind == ActivityKind::work ? 0 : minutes) +
                          (mine.kind == stay->kind ? minutes / 2 : 0);
        if (score > best_score) best = {other, *stay};
        best_score = std::max(best_score, score);
      }
    }
    if (!best) return std::nullopt;
    paint(day_, best->activity);
    visits_.push_back(best->activity.time);
    return best;
  }

 private:
  [[nodiscard]] bool is_free(const Activity& activity) const {
    if (is_a_gap(town_, npc_, activity)) return true;
    const bool is_a_visit =
        std::ranges::any_of(visits_, [&](Stretch time) { return !overlap(time, activity.time).empty(); });
    return !npc_.has_routine() && !is_a_visit &&
           (activity.kind == ActivityKind::eat || activity.kind == ActivityKind::social ||
            activity.kind == ActivityKind::leisure);
  }

  [[nodiscard]] bool meets_enemy(LocationId place, Stretch time) const {
    return std::ranges::any_of(enemies_at_, [&](const Activity& theirs) {
      return theirs.location == place && !overlap(theirs.time, time).empty();
    });
  }

  [[nodiscard]] bool suits(LocationId place, Stretch time) const {
    const Location& location = town_.location(place);
    return !location.is_private && location.hours.covers(time) && !meets_enemy(place, time) &&
           can_reach(town_, npc_, place);
  }

  [[nodiscard]] std::optional<Activity> stay_with(const Activity& mine, const Activity& theirs, int minutes) const {
    const Stretch shared = overlap(mine.time, theirs.time);
    if (length(shared) < kShortestStay || theirs.kind == ActivityKind::sleep) return std::nullopt;
    Activity stay{{std::max(shared.start, shared.end - minutes), shared.end},
                  theirs.location,
                  ActivityKind::social,
                  town_.plain_title(ActivityKind::social)};
    if (mine.kind == ActivityKind::eat && theirs.kind == ActivityKind::eat) {
      stay = {mine.time, theirs.location, mine.kind, mine.title};
    } else if (mine.kind == ActivityKind::eat) {
      // A short call may follow a meal, but not take its place.
      if (stay.time.end != mine.time.end || stay.time.start - mine.time.start < kShortestStay) return std::nullopt;
    }
    // No one walks somewhere else for the few minutes that would be left.
    if (stay.time.start - mine.time.start < kShortestStay) stay.time.start = mine.time.start;
    if (mine.time.end - stay.time.end < kShortestStay) stay.time.end = mine.time.end;
    return suits(stay.location, stay.time) ? std::optional(stay) : std::nullopt;
  }

  Day& day_;
  const Town& town_;
  const Npc& npc_;
  Random& whims_;
  std::vector<Activity> enemies_at_;
  std::vector<Stretch> visits_;
};

}  // namespace

std::optional<Visit> seek_company(Day& day, const Town& town, const Npc& npc, Date date, const Company& company,
                                  const DayOf& day_of, Random& whims) {
  const Range& range = town.range_of(npc);
  if (npc.stationary || (company.friends.empty() && company.enemies.empty() && range.keepers.empty()))
    return std::nullopt;
  Seeker seeker(day, town, npc, whims);
  for (const NpcId enemy : company.enemies | std::views::take(kMostEnemiesAvoided))
    seeker.avoid(day_of(town.npc(enemy)));
  seeker.leave_enemies();

  std::optional<Visit> visit;
  if (npc.pays_calls()) {
    // Each keeper has two callers a day, in case one is busy or is no friend of theirs.
    const std::size_t turn = (npc.caller_rank + static_cast<std::uint32_t>(date)) % range.callers;
    const std::size_t keepers = range.keepers.size();
    for (std::size_t call = turn, made = 0; call < 2 * keepers && made < std::min(kMostCalls, keepers);
         call += range.callers, ++made) {
      const NpcId keeper = range.keepers[call % keepers];
      const auto is_unwelcome = [&](const Relation& relation) {
        return &town.npc(relation.to) == &npc && relation.liking <= kEnemyLiking;
      };
      if (std::ranges::any_of(town.npc(keeper).mind().relations, is_unwelcome)) continue;
      if (auto called = seeker.visit(keeper, day_of(town.npc(keeper)), kShortestStay)) visit = std::move(called);
    }
  }
  if (!company.friends.empty() && whims.chance(kChanceOfAVisit)) {
    const NpcId other = whims.pick(company.friends);
    if (auto visited = seeker.visit(other, day_of(town.npc(other)), kVisitMinutes)) visit = std::move(visited);
  }
  return visit;
}

}  // namespace world_npc::planner
