#include <algorithm>
#include <ranges>

#include "dream/collider.h"
#include "executor/scenes/map_scene.h"

// What a scene tells of itself when asked.
namespace world_npc::executor {
namespace {

// What clients draw of a crowd by themselves. The scenes have placements of the same ids.
bool has_the_same_fixtures(const dream::Scene& a, const dream::Scene& b) {
  if (std::tie(a.crowd.furnishings, a.crowd.parked, a.crowd.flocks) !=
      std::tie(b.crowd.furnishings, b.crowd.parked, b.crowd.flocks))
    return false;
  const auto is_alike = [&](std::size_t i) {
    const auto looks = [i](const dream::Scene& scene) {
      const dream::Placement& placed = scene.placements[i];
      return std::tie(scene.objects[placed.object].id, placed.role, placed.at, placed.heading, placed.scale);
    };
    return looks(a) == looks(b);
  };
  const std::size_t first = a.crowd.furnishings.empty() ? a.placements.size() : a.crowd.furnishings[0].first;
  return std::ranges::all_of(a.crowd.parked, is_alike) &&
         std::ranges::all_of(std::views::iota(first, a.placements.size()), is_alike) &&
         std::ranges::all_of(a.crowd.flocks, [&](const dream::Flock& flock) {
           return a.objects[flock.object].id == b.objects[flock.object].id;
         });
}

}  // namespace

const dream::Task* MapScene::task_of(const std::string& user_id) const {
  if (!commerce_) return nullptr;
  const auto found = commerce_->resident_tasks().find(user_id);
  return found == commerce_->resident_tasks().end() ? nullptr : &found->second;
}

TaskView MapScene::describe(const dream::Task& task) const {
  const dream::Economy& economy = *scene_.economy;
  TaskView view{.map_id = map_id_,
                .kind = std::string(name_of(task.kind)),
                .id = id_of(economy, task.kind, task.job),
                .market_id = task.escrow.payer,
                .credits = task.escrow.credits,
                .goods = task.escrow.goods};
  if (task.due != kNever) view.ends_at = shared_.clock.instant(task.due);
  if (task.kind == dream::TaskKind::shared_meal) view.npc_id = commerce_->agents()[task.target].policy->actor;
  if (task.kind == dream::TaskKind::repair) {
    const dream::Collider& target = scene_.colliders[task.target];
    view.target = {scene_.placements[target.placement].id, std::string(zone_id(scene_, target)), target.center,
                   target.radius};
  }
  return view;
}

std::vector<Stall> MapScene::stalls() const {
  std::vector<Stall> all;
  for (std::size_t market = 0; commerce_ && market < scene_.economy->markets.size(); ++market) {
    Stall& stall = all.emplace_back(Stall{market, commerce_->is_open(market), commerce_->is_staffed(market),
                                          commerce_->books().purse(market).goods});
    for (const dream::Lot& lot : scene_.economy->markets[market].lots)
      stall.goods.try_emplace(scene_.economy->goods[lot.good].id);
  }
  return all;
}

SceneView MapScene::view() const {
  const dream::Millis now = shared_.clock.now();
  SceneView view{&scene_, shared_.clock.epoch(), now, {}, wreckage_.fresh_blows(now), {}, stalls()};
  for (const auto& entry : wreckage_.damage()) view.damage.push_back(entry.second);
  for (std::size_t ball = 0; ball < wreckage_.balls().size(); ++ball)
    view.balls.push_back(wreckage_.ball_at(ball, now));
  return view;
}

EconomyView MapScene::economy() const {
  EconomyView view{.scene = &scene_, .stalls = stalls()};
  if (!commerce_) return view;
  for (const Stall& stall : view.stalls) view.treasuries.push_back(commerce_->books().purse(stall.market).credits);
  for (const dream::Agent& agent : commerce_->agents()) {
    const dream::Party& party = agent.party;
    auto& earner = view.earners.emplace_back(
        EconomyView::Earner{agent.policy->id, agent.policy->actor, party.purse, party.deeds.tasks});
    earner.account.satiety = party.satiety.at(shared_.clock.now());
    if (party.task) earner.task = describe(*party.task);
  }
  for (const auto& [user_id, task] : commerce_->resident_tasks())
    view.resident_tasks.emplace_back(user_id, describe(task));
  return view;
}

bool MapScene::looks_like(const MapScene& other) const {
  const SceneView mine = view();
  const SceneView theirs = other.view();
  const auto markets = [](const dream::Scene& scene) { return scene.economy.value_or(dream::Economy{}).markets; };
  return scene_.colliders == other.scene_.colliders && markets(scene_) == markets(other.scene_) &&
         std::ranges::equal(scene_.placements, other.scene_.placements, {}, &dream::Placement::id,
                            &dream::Placement::id) &&
         has_the_same_fixtures(scene_, other.scene_) && mine.stalls == theirs.stalls && mine.balls == theirs.balls &&
         std::ranges::equal(mine.damage, theirs.damage, {}, &dream::Blow::collider, &dream::Blow::collider);
}

}  // namespace world_npc::executor
