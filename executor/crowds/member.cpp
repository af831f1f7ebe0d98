#include "executor/crowds/member.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "dream/crowds/roamer.h"

namespace world_npc::executor {

Member::Member(const dream::Scene& scene, std::size_t position, std::uint64_t seed, WorldTime now)
    : scene_(&scene),
      member_(&scene.crowd.members[position]),
      random_{seed},
      action_{.started_at = now},
      at_(home()),
      heading_(scene.placements[member_->placement].heading) {
  stand(Doing::asleep, kNever);
}

bool Member::can_wake() const {
  return doing_ == Doing::asleep && (roaming() != nullptr || std::get<dream::Walking>(member_->motion).foothold);
}

WorldTime Member::nears(Point resident, WorldTime now) const {
  const std::vector<Point>& path = action_.as<Walk>()->path;
  const double length = path_length(path);
  const auto along = dream::next_within(path, length * action_.fraction_at(now), resident, roaming()->alert);
  if (!along) return kNever;
  const auto duration = static_cast<double>(action_.ends_at - action_.started_at);
  return std::max(now, action_.started_at + static_cast<WorldTime>(*along / length * duration)) + 1;
}

void Member::stop(WorldTime now) {
  at_ = action_.position_at(now);
  if (const auto* walk = action_.as<Walk>()) {
    const std::size_t leg = along_path(walk->path, action_.fraction_at(now)).leg;
    heading_ = heading_towards(walk->path[leg], walk->path[leg + 1]).value_or(heading_);
  }
  action_.started_at = now;
}

void Member::stand(Doing doing, WorldTime ends_at) {
  static const Label wait("wait");
  static const Label alert("alert");
  doing_ = doing;
  action_.ends_at = ends_at;
  action_.what =
      Perform{.at = at_, .title = doing == Doing::alert ? alert : wait, .heading = static_cast<float>(heading_)};
}

void Member::walk(Doing doing, std::vector<Point> path, double speed) {
  doing_ = doing;
  action_.ends_at = action_.started_at + std::max<WorldTime>(1, std::llround(path_length(path) / speed * 1000));
  const std::string_view hurried = doing == Doing::roaming ? "roam" : "flee";
  action_.what = Walk{std::move(path), doing == Doing::walking ? "walk" : hurried};
}

void Member::sleep(WorldTime now) {
  stop(now);
  stand(Doing::asleep, kNever);
}

void Member::go_on(WorldTime now, std::optional<Point> threat) {
  stop(now);
  roaming() != nullptr ? roam_on(*roaming(), threat) : walk_on(std::get<dream::Walking>(member_->motion));
}

void Member::walk_on(const dream::Walking& walker) {
  const WorldTime wait_ms = doing_ == Doing::walking ? std::llround(random_.unit() * walker.wait_s * 1000) : 0;
  if (wait_ms > 0) return stand(Doing::waiting, action_.started_at + wait_ms);
  walk(Doing::walking, next_leg(scene_->crowd.footpaths, *member_, at_, course_, random_), walker.speed);
}

void Member::roam_on(const dream::Roaming& roamer, std::optional<Point> threat) {
  dream::Stroll stroll;
  if (doing_ != Doing::cornered)
    stroll = threat ? flee(roamer, home(), at_, heading_, *threat) : roam(roamer, home(), at_, heading_, random_);
  if (stroll.path.empty()) return stand(Doing::alert, action_.started_at + std::llround(roamer.recover_s * 1000));
  if (!threat) return walk(Doing::roaming, std::move(stroll.path), roamer.speed);
  walk(stroll.is_cut_short ? Doing::cornered : Doing::fleeing, std::move(stroll.path), roamer.flee_speed);
}

bool Member::carry_over(const Member& before) {
  const bool keeps_its_ground =
      roaming() != nullptr || scene_ == before.scene_ || scene_->crowd.footpaths == before.scene_->crowd.footpaths;
  if (home() != before.home() || member_->radius != before.member_->radius ||
      member_->motion != before.member_->motion || !keeps_its_ground)
    return false;
  const auto own = std::pair(scene_, member_);
  *this = before;
  std::tie(scene_, member_) = own;
  return true;
}

}  // namespace world_npc::executor
