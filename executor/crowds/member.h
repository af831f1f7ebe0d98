#pragma once

#include <cstdint>
#include <optional>

#include "dream/crowds/walker.h"
#include "dream/scene.h"
#include "executor/events.h"

namespace world_npc::executor {

// One of a crowd: what it is doing, and what it would do next. The scene must outlive it.
class Member {
 public:
  // It stands asleep at its start.
  Member(const dream::Scene& scene, std::size_t position, std::uint64_t seed, WorldTime now);

  [[nodiscard]] const Action& action() const { return action_; }
  [[nodiscard]] Point home() const { return scene_->placements[member_->placement].at; }
  // Null for a walker.
  [[nodiscard]] const dream::Roaming* roaming() const { return std::get_if<dream::Roaming>(&member_->motion); }
  [[nodiscard]] bool can_wake() const;
  // Whether a resident would interrupt it.
  [[nodiscard]] bool is_calm() const { return doing_ == Doing::roaming; }
  // When its calm walk next comes within `alert` of the point, after `now`. kNever if it does not.
  [[nodiscard]] WorldTime nears(Point resident, WorldTime now) const;

  // Each replaces its action, from where that has it now. `threat` is the nearest resident within a roamer's `alert`.
  void go_on(WorldTime now, std::optional<Point> threat);
  void sleep(WorldTime now);

  // Takes over from its like in the scene before an edit. False if the edit has changed it or its ground.
  bool carry_over(const Member& before);

 private:
  enum class Doing : std::uint8_t { asleep, walking, waiting, roaming, fleeing, cornered, alert };

  void stop(WorldTime now);
  void stand(Doing doing, WorldTime ends_at);
  void walk(Doing doing, std::vector<Point> path, double speed);
  void walk_on(const dream::Walking& walker);
  void roam_on(const dream::Roaming& roamer, std::optional<Point> threat);

  const dream::Scene* scene_;
  const dream::Member* member_;
  Random random_;
  Doing doing_ = Doing::asleep;
  Action action_;
  Point at_;  // Where the action began, as is the heading.
  double heading_;
  std::optional<dream::Course> course_;
};

}  // namespace world_npc::executor
