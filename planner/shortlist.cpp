#include "planner/shortlist.h"

#include <algorithm>

#include "base/random.h"

namespace world_npc::planner {
namespace {

constexpr std::size_t kMaxPlacesOfATopic = 3;
// A place on another map counts as this far, and none as nearer than the least.
constexpr double kOtherMapPx = 3000;
constexpr double kLeastPx = 200;

// The nearest first, with enough chance in it that days differ.
std::vector<LocationId> near_home(const Town& town, const Npc& npc, const std::vector<LocationId>& places,
                                  std::uint64_t seed) {
  const Node& home = town.graph.node(town.location(npc.home).spots.front());
  std::vector<std::pair<double, LocationId>> ranked;
  ranked.reserve(places.size());
  for (const LocationId place : places) {
    const Node& spot = town.graph.node(town.location(place).spots.front());
    const double px = spot.map == home.map ? kLeastPx + distance(spot.at, home.at) : kOtherMapPx;
    ranked.emplace_back(px * (0.1 + Random{seed, index(place)}.unit()), place);
  }
  std::vector<LocationId> nearest(std::min(ranked.size(), 2 * kMaxShortlist));
  std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(nearest));
  for (std::size_t i = 0; i < nearest.size(); ++i) nearest[i] = ranked[i].second;
  return nearest;
}

}  // namespace

std::vector<LocationId> shortlist(const PlanBrief& brief) {
  const Town& town = *brief.town;
  const Npc& npc = town.npc(brief.npc);
  std::vector<LocationId> chosen{npc.home};
  if (npc.stationary) return chosen;
  const auto add = [&](LocationId place) {
    const bool wanted = chosen.size() < kMaxShortlist && std::ranges::count(chosen, place) == 0 &&
                        std::ranges::count(brief.closed, place) == 0 && may_visit(town, npc, place);
    if (wanted) chosen.push_back(place);
    return wanted;
  };

  for (const LocationId place : own_places(npc)) add(place);
  for (const TopicCount& asked : brief.asked) {
    std::size_t added = 0;
    for (const LocationId place : town.topics[asked.topic].locations) {
      if (add(place) && ++added == kMaxPlacesOfATopic) break;
    }
  }
  for (const Plan* plan : {&brief.today, &brief.yesterday}) {
    for (const Activity& activity : plan->activities) add(activity.location);
  }

  const Range& range = town.range_of(npc);
  const std::uint64_t seed = mix(npc.id_hash, static_cast<std::uint64_t>(brief.today.date));
  std::vector<std::vector<LocationId>> by_tag;
  by_tag.reserve(range.places_for.size() + 1);
  for (const auto& places : range.places_for) by_tag.push_back(near_home(town, npc, places, seed));
  by_tag.push_back(near_home(town, npc, range.places, seed));
  for (std::size_t rank = 0; rank < by_tag.back().size(); ++rank) {
    for (const auto& places : by_tag) {
      if (rank < places.size()) add(places[rank]);
    }
  }
  return chosen;
}

}  // namespace world_npc::planner
