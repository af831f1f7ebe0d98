#include "tests/support/event_follower.h"

#include <gtest/gtest.h>

#include "base/overloaded.h"

#include <algorithm>

namespace world_npc::executor {

void EventFollower::follow(const Event& event) {
  EXPECT_GT(event.seq, std::exchange(seq_, event.seq));
  const Town& town = *event.town;
  const std::string& map_id = town.graph.map(event.map).id;
  const auto show = [&](const View& view) { tracks_[town.id_of(view.npc)] = {view.version, view.action, map_id}; };
  const auto started = [&](const ActionStarted& start) {
    Track& track = tracks_.at(town.id_of(start.npc));
    if (start.version == track.version) return;  // Shown by npc_entered.
    EXPECT_FALSE(track.action);
    EXPECT_GT(start.version, track.version);
    EXPECT_EQ(std::tuple(start.action.started_at, event.at, map_id),
              std::tuple(track.ended_at, track.ended_at, track.map_id));
    EXPECT_LT(distance(start.action.position_at(event.at), track.ended), 1e-6);
    EXPECT_TRUE(start.action.ends_at > event.at || start.action.as<Transition>() != nullptr);
    track = {start.version, start.action, map_id};
  };
  const auto completed = [&](const ActionCompleted& end) {
    Track& track = tracks_.at(town.id_of(end.npc));
    ASSERT_TRUE(track.action && track.version == end.version);
    EXPECT_TRUE(end.interrupted ? event.at < track.action->ends_at : event.at == track.action->ends_at);
    const auto* transition = track.action->as<Transition>();
    EXPECT_LT(distance(transition != nullptr ? transition->to : track.action->position_at(event.at), end.at), 1e-6);
    track = {track.version, std::nullopt, map_id, event.at, end.at};
  };
  const auto planned = [&](const PlanChanged& change) {
    int minute = 0;
    for (const Activity& a : change.plan->activities) {
      EXPECT_TRUE(a.time.start == std::exchange(minute, a.time.end) && !a.time.empty());
      const auto is_a_gathering_there = [&](const Activity& other) {
        return other.location == a.location &&
               (other.title == town.strings[language::Text::title_gathering] ||
                std::ranges::count(town.events, other.title.view(), &CalendarEvent::text) > 0);
      };
      const Npc& npc = town.npc(change.npc);
      EXPECT_TRUE(
          npc.is_placed() || may_visit(town, npc, a.location) ||
          (can_reach(town, npc, a.location) && std::ranges::any_of(change.plan->activities, is_a_gathering_there)));
    }
    EXPECT_EQ(minute, kMinutesPerDay);
  };
  const auto snapshot = [&](const Snapshot& taken) {
    std::erase_if(tracks_, [&](const auto& entry) { return entry.second.map_id == map_id; });
    std::ranges::for_each(taken.npcs, show);
  };
  std::visit(
      Overloaded{started, completed, planned, snapshot, [&](const Entered& entered) { show(*entered.view); },
                 [&](const Left& left) { EXPECT_EQ(tracks_.erase(town.id_of(left.npc)), 1U); }, [](const auto&) {}},
      event.what);
}

void EventFollower::check_against(const World& world) const {
  const Town& town = *world.town();
  std::size_t present = 0;
  for (std::size_t map = 0; map < town.graph.maps().size(); ++map) {
    const Event snapshot = world.snapshot(id_at<MapId>(map));
    for (const View& view : std::get<Snapshot>(snapshot.what).npcs) {
      const Track& track = tracks_.at(town.id_of(view.npc));
      EXPECT_TRUE(track.action && track.version == view.version && track.map_id == town.graph.maps()[map].id);
      EXPECT_GT(view.action.ends_at, world.now());
      ++present;
    }
  }
  EXPECT_EQ(present, tracks_.size());
}

}  // namespace world_npc::executor
