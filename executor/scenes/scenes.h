#pragma once

#include <map>
#include <optional>
#include <string>

#include "executor/scenes/map_scene.h"

namespace world_npc::executor {

// Every map's scene: what is broken there, and who trades. They share one timer, which is set only while a ball moves
// or an economy has something ahead of it.
class Scenes {
 public:
  explicit Scenes(const MapScene::Shared& shared);

  void wake();
  // The calendar has changed its pace.
  void review();
  // Stores moving balls as they are now, so that the edit bears only on what they do next.
  void before_edit();
  // The resident has been placed or removed. `arrives` if they were not on that map before.
  void resident_moved(const std::string& user_id, bool arrives = false);
  // Tells clients of each scene that is not as they last saw it.
  void announce_changes(const Scenes& before, const TownDiff& diff, std::optional<MapId> regardless);

  Answer<dream::Driven> drive(const Drive& command);
  Answer<> trade(const Trade& command);
  // Gives the scene's spawn point, if it has one.
  Answer<std::optional<Point>> respawn(const Respawn& command);
  // Refunds the resident's task.
  void forget_resident(const std::string& user_id);
  // Erases all that is stored of the map's scene. The town is then to be built again.
  void forget(MapId map);

  // A talk has stopped the placement, or lets it go.
  void hold(NpcId npc, bool is_held);

  [[nodiscard]] bool sees(MapId map, Point from, Point to) const;
  [[nodiscard]] Programs::Standing standing(const std::string& user_id, NpcId npc) const;
  // Refuses a map that has no scene.
  [[nodiscard]] Answer<MapId> find(std::string_view map_id) const;
  [[nodiscard]] SceneView view(MapId map) const;
  [[nodiscard]] EconomyView economy(MapId map) const;
  // Adds the resident's task and record.
  void report(const std::string& user_id, Holdings& holdings) const;

 private:
  [[nodiscard]] Answer<MapScene*> scene_for(const Trade& command, const dream::Order& order);
  void set_timer();

  MapScene::Shared shared_;
  std::map<MapId, MapScene> scenes_;
};

}  // namespace world_npc::executor
