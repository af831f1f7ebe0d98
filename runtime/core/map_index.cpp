#include "runtime/core/map_index.h"

#include "town/town.h"

namespace world_npc::runtime {
namespace {

using namespace executor;

std::shared_ptr<const Action> action_of(const std::shared_ptr<const View>& view) { return {view, &view->action}; }

void show(MapIndex::Entry& entry, View view, const Town& town) {
  entry.view = std::make_shared<const View>(std::move(view));
  if (entry.town.get() != &town) entry.town = town.shared_from_this();
}

}  // namespace

void MapIndex::start_from(const Event& snapshot) {
  entries_.clear();
  grid_ = {};
  for (const View& view : std::get<Snapshot>(snapshot.what).npcs) {
    Entry& entry = entries_[snapshot.town->id_of(view.npc)];
    show(entry, view, *snapshot.town);
    move(entry, action_of(entry.view));
  }
}

void MapIndex::renumber(const Event& snapshot) {
  for (const View& view : std::get<Snapshot>(snapshot.what).npcs) {
    Entry* entry = find(*snapshot.town, view.npc);
    if (entry != nullptr && entry->town.get() != snapshot.town) show(*entry, view, *snapshot.town);
  }
}

MapIndex::Entry* MapIndex::find(const Town& town, NpcId npc) {
  const auto found = entries_.find(town.id_of(npc));
  return found == entries_.end() ? nullptr : &found->second;
}

void MapIndex::move(Entry& entry, std::shared_ptr<const Action> action) {
  if (entry.action) {
    for (const Box& box : boxes_of(*entry.action)) grid_.erase(&entry, box);
  }
  entry.action = std::move(action);
  if (!entry.action) return;
  for (const Box& box : boxes_of(*entry.action)) grid_.insert(&entry, box);
}

std::optional<Whereabouts> MapIndex::apply(const Event& event) {
  if (std::holds_alternative<Snapshot>(event.what)) start_from(event);
  const NpcId npc = npc_shown_by(event);
  if (npc == kNo<NpcId>) return std::nullopt;
  const Town& town = *event.town;
  if (const auto* entered = std::get_if<Entered>(&event.what)) {
    Entry& entry = entries_[town.id_of(npc)];
    show(entry, *entered->view, town);
    move(entry, action_of(entry.view));
  }
  Entry* entry = find(town, npc);
  if (entry == nullptr) return Whereabouts{};
  Whereabouts where{entry->action, entry->action};
  // If not, the event is from before a reload, and the view from after it.
  const bool has_same_ids = entry->town.get() == &town;
  if (const auto* started = std::get_if<ActionStarted>(&event.what)) {
    if (has_same_ids) {
      View view = *entry->view;
      view.version = started->version;
      view.action = started->action;
      show(*entry, std::move(view), town);
    }
    move(*entry, has_same_ids ? action_of(entry->view) : std::make_shared<const Action>(started->action));
    where = {where.before, entry->action, nullptr, entry->view, entry->town};
  } else if (const auto* changed = std::get_if<PlanChanged>(&event.what); changed != nullptr && has_same_ids) {
    View view = *entry->view;
    view.plan = changed->plan;
    show(*entry, std::move(view), town);
  } else if (const auto* talk = std::get_if<Conversation>(&event.what)) {
    if (const Entry* partner = find(town, talk->npcs[1])) where.partner = partner->action;
  } else if (std::holds_alternative<Left>(event.what)) {
    move(*entry, nullptr);
    entries_.erase(town.id_of(npc));
  }
  return where;
}

std::vector<const MapIndex::Entry*> MapIndex::in(const Sight& sight, const std::optional<Sight>& except) const {
  std::vector<const Entry*> found = sight.seen_in(grid_, [](const Entry* entry) { return entry->action.get(); });
  if (except) std::erase_if(found, [&](const Entry* entry) { return except->sees(entry->action.get()); });
  std::ranges::sort(found, {}, [](const Entry* entry) { return entry->view->npc; });
  return found;
}

}  // namespace world_npc::runtime
