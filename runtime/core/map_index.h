#pragma once

#include <optional>

#include "base/string_map.h"
#include "runtime/core/sight.h"

namespace world_npc::runtime {

// One map's NPCs by where their actions go. It knows only what a client does: a snapshot, and the events since.
class MapIndex {
 public:
  struct Entry {
    std::shared_ptr<const executor::Action> action;  // The last that clients were told of.
    std::shared_ptr<const executor::View> view;      // Its position and minute are stale.
    std::shared_ptr<const Town> town;                // What the view's ids refer to.
  };

  explicit MapIndex(const executor::Event& snapshot) { start_from(snapshot); }
  MapIndex(const MapIndex&) = delete;
  MapIndex& operator=(const MapIndex&) = delete;

  // Nothing for an event that shows no NPC.
  std::optional<Whereabouts> apply(const executor::Event& event);
  // An edit renumbers NPCs and places, and tells clients nothing of those whom it leaves alone. This moves no one.
  void renumber(const executor::Event& snapshot);

  // Those that `sight` sees and `except` does not, by their numbers. Valid until the next event.
  [[nodiscard]] std::vector<const Entry*> in(const Sight& sight, const std::optional<Sight>& except = {}) const;

 private:
  void start_from(const executor::Event& snapshot);
  void move(Entry& entry, std::shared_ptr<const executor::Action> action);
  [[nodiscard]] Entry* find(const Town& town, NpcId npc);

  StringMap<Entry> entries_;  // By text ids, since one output may hold events from both sides of a reload.
  BoxGrid<const Entry*> grid_;
};

}  // namespace world_npc::runtime
