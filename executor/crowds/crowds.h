#pragma once

#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "executor/core/resident_grid.h"
#include "executor/core/residents.h"
#include "executor/crowds/member.h"

namespace world_npc::executor {

// Runs the members of every scene's crowd, while their map has a resident or a watch. They share one timer, and nothing
// of them is stored.
class Crowds {
 public:
  // No member is shown until enter_the_rest().
  Crowds(WorldContext& context, const Residents& residents);

  // For a jump or a load: ends what clients see of the crowds before, and takes over their watches.
  void clear_away(Crowds& before);
  // For a reload, once the residents are in place: a member that the edit left alone carries on, and the others start.
  void carry_over(Crowds& before);
  // Shows the others at their starts. Without a reason it tells no one, since snapshots follow.
  void enter_the_rest(std::optional<Passage> reason);
  // Once they are shown, and the residents are in place.
  void start();
  // Its members are not to be carried over.
  void forget(MapId map) { forgotten_ = map; }

  void wake();
  // The resident has been placed or removed.
  void resident_moved(const std::string& user_id);
  void watch(const WatchMap& command);

  [[nodiscard]] View view(NpcId member) const;
  void add_views(MapId map, std::vector<View>& views) const;

 private:
  struct Body {
    NpcId id{};
    MapId map{};
    Member member;
    ResidentGrid::Area area;    // From which a resident could startle it.
    std::uint64_t version = 0;  // 0 until it is shown.
    WorldTime due = kNever;
  };
  struct Crowd {
    std::size_t first = 0;  // In `bodies_`.
    std::size_t count = 0;
    bool has_roamers = false;
    bool has_sleepers = true;
  };

  [[nodiscard]] bool is_watched(MapId map) const;
  [[nodiscard]] std::optional<Point> threat_to(const Body& body) const;
  void track(const std::string& user_id);
  void rouse(MapId map);
  void finish(const Body& body);
  void act(Body& body);
  void look_ahead(Body& body);
  void set_due(Body& body, WorldTime due);

  WorldContext& context_;
  const Residents& residents_;
  std::vector<Body> bodies_;  // As in Town::members.
  std::map<MapId, Crowd> crowds_;
  std::set<std::pair<WorldTime, NpcId>> due_;
  ResidentGrid grid_;  // Its own, since every watcher of the town's is a program.
  // By text id, since a reload may take a watched map away and bring it back.
  std::map<std::string, int, std::less<>> watches_;
  std::optional<MapId> forgotten_;
  std::shared_ptr<const Plan> walking_;
  std::shared_ptr<const Plan> roaming_;
  std::vector<Point> nearby_;
};

}  // namespace world_npc::executor
