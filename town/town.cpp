#include "town/town.h"
#include "language/names.h"
#include "town/directory.h"

#include <algorithm>
#include <cassert>
#include <map>

namespace world_npc {
namespace {

bool within(const Town& town, const Range& range, const Location& place) {
  return std::ranges::all_of(place.spots, [&](NodeId spot) {
    return std::ranges::binary_search(range.islands, town.graph.node(spot).island);
  });
}

using PlacesByIsland = std::map<std::uint32_t, std::vector<LocationId>>;

PlacesByIsland public_places_of(const Town& town) {
  PlacesByIsland public_places;
  for (std::size_t i = 0; i < town.locations.size(); ++i) {
    const Location& place = town.locations[i];
    if (!place.is_private) public_places[town.graph.node(place.spots[0]).island].push_back(id_at<LocationId>(i));
  }
  return public_places;
}

NodeId home_spot(const Town& town, const Npc& npc) { return npc.spot.value_or(town.location(npc.home).spots[0]); }

void set_keeper(Town& town, NpcId id, bool is_one) {
  if (!town.npc(id).stationary || !town.npc(id).present) return;
  for (std::size_t i = 0; i < town.ranges.size(); ++i) {
    if (!std::ranges::binary_search(town.ranges[i].places, town.npc(id).home)) continue;
    std::vector<NpcId>& keepers = town.ranges.edit(i).keepers;
    is_one ? keepers.push_back(id) : void(std::erase(keepers, id));
  }
}

void assign_callers(Town& town) {
  std::map<LocationId, NpcId> keepers;
  for (std::size_t i = 0; i < town.npcs.size(); ++i) {
    Npc& npc = town.npcs.edit(i);
    if (npc.stationary && npc.present) keepers.emplace(npc.home, id_at<NpcId>(i));
    if (npc.pays_calls()) npc.caller_rank = town.ranges.edit(npc.range).callers++;
  }
  for (std::size_t i = 0; i < town.ranges.size(); ++i) {
    Range& range = town.ranges.edit(i);
    for (const LocationId place : range.places) {
      if (const auto keeper = keepers.find(place); keeper != keepers.end()) range.keepers.push_back(keeper->second);
    }
  }
}

Range make_range(const Town& town, NodeId home, const MapSet& maps, const PlacesByIsland& public_places) {
  Range range{maps, town.graph.reachable_islands(home, maps)};
  for (const std::uint32_t island : range.islands) {
    const auto found = public_places.find(island);
    if (found == public_places.end()) continue;
    std::ranges::copy_if(found->second, std::back_inserter(range.places),
                         [&](LocationId place) { return within(town, range, town.location(place)); });
  }
  std::ranges::sort(range.places);
  for (const LocationId place : range.places) {
    const auto& tags = town.location(place).tags;
    for (std::size_t use = 0; use < kUseTags.size(); ++use) {
      if (std::ranges::find(tags, kUseTags[use]) != tags.end()) range.places_for[use].push_back(place);
    }
  }
  return range;
}

}  // namespace

void assign_ranges(Town& town, std::span<const MapSet> maps) {
  assert(maps.size() == town.npcs.size());
  const PlacesByIsland public_places = public_places_of(town);
  // Portals are two-way, so every island of a range leads to that same range.
  std::map<std::vector<MapId>, std::map<std::uint32_t, std::uint32_t>> known;
  for (std::size_t i = 0; i < town.npcs.size(); ++i) {
    Npc& npc = town.npcs.edit(i);
    const NodeId home = home_spot(town, npc);
    auto& by_island = known[maps[i].only];
    const auto [entry, fresh] = by_island.emplace(town.graph.node(home).island, town.ranges.size());
    npc.range = entry->second;
    if (!fresh) continue;
    town.ranges.push_back(make_range(town, home, maps[i], public_places));
    for (const std::uint32_t island : town.ranges[npc.range].islands) by_island.emplace(island, npc.range);
  }
  assign_callers(town);
}

void assign_range(Town& town, Npc& npc, const MapSet& maps) {
  const NodeId home = home_spot(town, npc);
  const auto is_its = [&](const Range& range) {
    return range.maps == maps && std::ranges::binary_search(range.islands, town.graph.node(home).island);
  };
  npc.range =
      static_cast<std::uint32_t>(std::ranges::distance(town.ranges.begin(), std::ranges::find_if(town.ranges, is_its)));
  if (npc.range == town.ranges.size()) town.ranges.push_back(make_range(town, home, maps, public_places_of(town)));
  // It shares another's turn, since one more would change everyone's day.
  if (town.range_of(npc).callers == 0) town.ranges.edit(npc.range).callers = 1;
  npc.caller_rank = static_cast<std::uint32_t>(npc.id_hash % town.range_of(npc).callers);
}

NpcId put_npc(Town& town, Npc npc) {
  if (const auto was = town.removed_npcs.extract(npc.id)) town.npc_ids.add(npc.id, was.mapped());
  if (town.npc_ids.add(npc.id, id_at<NpcId>(town.npcs.size()))) town.npcs.push_back({.present = false});
  const NpcId id = *town.npc_ids.find(npc.id);
  if (town.npc(id).pays_calls() && town.npc(id).range == npc.range) npc.caller_rank = town.npc(id).caller_rank;
  const auto as_keeper = [](const Npc& who) { return std::tuple(who.stationary, who.present, who.home); };
  const bool moves = as_keeper(town.npc(id)) != as_keeper(npc);
  if (moves) set_keeper(town, id, false);
  town.npcs.edit(index(id)) = std::move(npc);
  if (moves) set_keeper(town, id, true);
  return id;
}

void remove_npc(Town& town, NpcId id) {
  set_keeper(town, id, false);
  Npc& npc = town.npcs.edit(index(id));
  npc.is_removed = true;
  npc.present = false;
  npc.spot.reset();
  npc.authored = nullptr;
  town.npc_ids.remove(npc.id);
  town.removed_npcs.emplace(npc.id, id);
}

std::string_view short_name(const Town& town, const Npc& npc) {
  return npc.mind().short_name.empty() ? language::given_name(npc.name, town.language) : npc.mind().short_name;
}

bool can_reach(const Town& town, const Npc& npc, LocationId place) {
  const Range& range = town.range_of(npc);
  if (npc.stationary) return place == npc.home && range.maps.contains(town.location(place).map);
  return within(town, range, town.location(place));
}

std::vector<LocationId> own_places(const Npc& npc) {
  std::vector<LocationId> places{npc.home};
  const auto add = [&](LocationId place) {
    if (std::ranges::find(places, place) == places.end()) places.push_back(place);
  };
  if (npc.work) add(*npc.work);
  for (const RoutineEntry& entry : npc.routine) add(entry.activity.location);
  return places;
}

bool may_visit(const Town& town, const Npc& npc, LocationId place) {
  if (!can_reach(town, npc, place)) return false;
  if (!town.location(place).is_private) return true;
  const auto own = own_places(npc);
  return std::ranges::find(own, place) != own.end();
}

std::vector<const Lore*> lore_in(const Town& town, std::string_view text, std::span<const NpcId> knowers) {
  constexpr std::size_t kMostLookedAt = 256;
  std::vector<const Lore*> found;
  for (const std::uint32_t position : town.lore_keywords.find_in(text, kMostLookedAt)) {
    const Lore& lore = town.lore[position];
    if (std::ranges::all_of(knowers, [&](NpcId npc) { return lore.is_known_by(npc); })) found.push_back(&lore);
  }
  return found;
}

const Directory& Town::directory() const {
  std::call_once(directory_.is_made, [this] { directory_.made = std::make_shared<const Directory>(*this); });
  return *directory_.made;
}

}  // namespace world_npc
