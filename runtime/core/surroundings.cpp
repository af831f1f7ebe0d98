#include "runtime/core/surroundings.h"

namespace world_npc::runtime {

using executor::Event;
using executor::View;

void Surroundings::follow(std::span<const Event> events) {
  if (maps_.empty()) return;
  const bool was_edited = town_ != world_->town();
  std::vector<std::pair<MapIndex*, Event>> edited;
  if (was_edited) {
    town_ = world_->town();
    for (auto& [map_id, indexed] : maps_) {
      if (const auto map = world_->find_map(map_id)) edited.emplace_back(&indexed.index, world_->snapshot(*map));
    }
  }
  for (const auto& [index, snapshot] : edited) index->renumber(snapshot);
  for (const Event& event : events) {
    const auto indexed = maps_.find(event.town->graph.map(event.map).id);
    if (indexed == maps_.end()) continue;
    auto where = indexed->second.index.apply(event);
    if (!where) continue;
    if (where->view) where->view = std::make_shared<const View>(as_of(*where->view, event.at));
    unpublished_.emplace_back(event.seq, std::make_unique<const Whereabouts>(std::move(*where)));
  }
  // Again, for any who entered just before the edit.
  for (const auto& [index, snapshot] : edited) index->renumber(snapshot);
  if (was_edited) std::erase_if(maps_, [&](const auto& entry) { return !world_->find_map(entry.first); });
  if (maps_.empty()) town_ = nullptr;
}

std::unique_ptr<const Whereabouts> Surroundings::take_whereabouts(std::uint64_t seq) {
  std::unique_ptr<const Whereabouts> found;
  // Any before it were taken back.
  for (; !unpublished_.empty() && unpublished_.front().first <= seq; unpublished_.pop_front()) {
    if (unpublished_.front().first == seq) found = std::move(unpublished_.front().second);
  }
  return found;
}

const MapIndex& Surroundings::index_of(MapId map) {
  town_ = world_->town();
  const std::string& map_id = town_->graph.map(map).id;
  auto indexed = maps_.find(map_id);
  if (indexed == maps_.end()) indexed = maps_.try_emplace(map_id, world_->snapshot(map)).first;
  indexed->second.was_asked = true;
  return indexed->second.index;
}

View Surroundings::as_of(View view, WorldTime time) const {
  view.at = view.action.position_at(time);
  view.minute = executor::minute_in(view.plan.get(), world_->calendar().progress(time));
  return view;
}

Event Surroundings::snapshot(MapId map, const Sight& sight) {
  const WorldTime now = world_->now();
  executor::Snapshot taken{world_->id(), world_->pace(), world_->calendar().reading(now)};
  for (const MapIndex::Entry* entry : index_of(map).in(sight)) {
    // One whom a city's skip has taken off the map is still here, as of the town before an NPC's edit. Ids are the
    // same.
    assert(&entry->town->unedited() == &world_->town()->unedited());
    taken.npcs.push_back(as_of(*entry->view, now));
  }
  return {world_->seq(), now, world_->town().get(), map, std::move(taken)};
}

std::optional<PublishedEvents> Surroundings::step(MapId map, const Sight& from, const Sight& to) {
  const MapIndex& index = index_of(map);
  const auto leaving = index.in(from, to);
  const auto entering = index.in(to, from);
  const std::size_t count = leaving.size() + entering.size();
  if (count > kMaxEventsForAStep) return std::nullopt;
  PublishedEvents events;
  if (count == 0) return events;
  // A client drops an event whose seq is not above its last.
  std::uint64_t seq = world_.apply(executor::TakeSeqs{count});
  const WorldTime now = world_->now();
  const auto add = [&](const MapIndex::Entry& entry, auto what) {
    events.push_back(
        std::make_shared<const Published>(Event{seq++, now, entry.town.get(), map, std::move(what)}, setup_.encode));
  };
  for (const MapIndex::Entry* entry : leaving) add(*entry, executor::Left{entry->view->npc, executor::Passage::view});
  for (const MapIndex::Entry* entry : entering)
    add(*entry, executor::Entered{executor::Passage::view, std::make_shared<const View>(as_of(*entry->view, now))});
  return events;
}

void Surroundings::keep_only(const std::set<MapId>& followed) {
  for (auto entry = maps_.begin(); entry != maps_.end();) {
    const auto map = world_->find_map(entry->first);
    const bool is_wanted = std::exchange(entry->second.was_asked, false) || (map && followed.contains(*map));
    entry = is_wanted ? std::next(entry) : maps_.erase(entry);
  }
  if (maps_.empty()) town_ = nullptr;
}

}  // namespace world_npc::runtime
