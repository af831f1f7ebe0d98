#pragma once

#include <deque>
#include <set>
#include <span>

#include "runtime/core/feed.h"
#include "runtime/core/map_index.h"
#include "runtime/core/recorded_world.h"

namespace world_npc::runtime {

// What is near each point of the maps on which someone has a viewRadius. Other maps cost nothing.
// Flush the outbox before asking, so that this has had every event.
class Surroundings {
 public:
  // A step that would take more events is sent as a snapshot.
  static constexpr std::size_t kMaxEventsForAStep = 1024;

  Surroundings(const Setup& setup, RecordedWorld& world) : setup_(setup), world_(world) {}

  // The outbox calls the first with each output of the world, and the second for each event that it lets out.
  void follow(std::span<const executor::Event> events);
  [[nodiscard]] std::unique_ptr<const Whereabouts> take_whereabouts(std::uint64_t seq);

  [[nodiscard]] executor::Event snapshot(MapId map, const Sight& sight);
  // Who leaves and enters a resident's view as it changes, each with a new seq. Nothing if they are too many.
  [[nodiscard]] std::optional<PublishedEvents> step(MapId map, const Sight& from, const Sight& to);

  // Forgets each other map that has not been asked about since the last call.
  void keep_only(const std::set<MapId>& followed);
  [[nodiscard]] bool empty() const { return maps_.empty(); }

 private:
  struct Indexed {
    explicit Indexed(const executor::Event& snapshot) : index(snapshot) {}

    MapIndex index;
    bool was_asked = true;
  };

  const MapIndex& index_of(MapId map);
  [[nodiscard]] executor::View as_of(executor::View view, WorldTime time) const;

  const Setup& setup_;
  RecordedWorld& world_;
  StringMap<Indexed> maps_;
  std::shared_ptr<const Town> town_;  // As of the last output, while there are maps.
  std::deque<std::pair<std::uint64_t, std::unique_ptr<const Whereabouts>>> unpublished_;  // By seq.
};

}  // namespace world_npc::runtime
