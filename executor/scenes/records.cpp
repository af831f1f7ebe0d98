#include "executor/scenes/records.h"

#include <algorithm>

#include "dream/collider.h"

namespace world_npc::executor {
namespace {

constexpr std::string_view kDamage = "damage";
constexpr std::string_view kBall = "ball";
constexpr std::string_view kEconomy = "economy";

Point read_point(const Json& json) { return {json.at(0).number(), json.at(1).number()}; }

}  // namespace

bool SceneRecords::is_in_the_ledger(const Record& record) {
  return std::ranges::count(std::array{kDamage, kEconomy, kTask, Belongings::kAccount, Belongings::kDeeds},
                            record.kind) > 0;
}

void SceneRecords::erase_tasks_of(Journal& journal, const std::string& user_id) {
  for (const std::string& key : journal.keys(kTask)) {
    if (journal.find(kTask, key)->owner == user_id) journal.erase(kTask, key);
  }
}

void SceneRecords::refund_orphans(Stage& stage, Belongings& belongings) {
  for (const std::string& key : stage.journal.keys(kTask)) {
    const auto map = stage.town.graph.map_ids().find(key.substr(0, key.find('\n')));
    if (map && stage.town.scenes.contains(*map) && stage.town.scenes.at(*map)->economy) continue;
    const dream::Escrow escrow = dream::read_escrow(stage.journal.read(kTask, key));
    if (!escrow.supplier.empty()) continue;
    const std::string user_id = stage.journal.find(kTask, key)->owner;
    Account account = belongings.account(user_id);
    give_back(account, 0, escrow.goods);
    belongings.set_account(user_id, account);
    stage.journal.erase(kTask, key);
  }
}

std::map<std::string, Json> SceneRecords::all(std::string_view kind) const {
  const std::string prefix = key("");
  const Journal::Records& records = journal_.all(kind);
  std::map<std::string, Json> found;
  for (auto at = records.lower_bound(prefix); at != records.end() && at->first.starts_with(prefix); ++at)
    found.emplace(at->first.substr(prefix.size()), journal_.read(kind, at->first));
  return found;
}

std::string SceneRecords::damage_key(std::size_t collider) const {
  const dream::Collider& broken = scene_.colliders[collider];
  return key(scene_.placements[broken.placement].id + "\n" + std::string(zone_id(scene_, broken)));
}

void SceneRecords::load(dream::Wreckage& wreckage) const {
  std::multimap<std::int64_t, dream::Blow> blows;
  for (const auto& [name, json] : all(kDamage)) {
    const auto collider = find_collider(scene_, json["placement"].text(), json["zone"].text());
    if (!collider || !frailty_of(scene_, scene_.colliders[*collider])) continue;
    blows.emplace(json["order"].integer(), dream::Blow{*collider, json["at"].integer(), read_point(json["velocity"]),
                                                       read_point(json["direction"])});
  }
  for (const auto& entry : blows) wreckage.restore(entry.second);

  for (std::size_t i = 0; i < wreckage.balls().size(); ++i) {
    const std::size_t placement = wreckage.balls()[i].placement;
    const Json json = journal_.read(kBall, key(scene_.placements[placement].id));
    // A ball that its author has moved, or has left outside the world, starts afresh.
    if (!json.exists() || read_point(json["placedAt"]) != scene_.placements[placement].at) continue;
    const Point at = read_point(json["at"]);
    if (scene_.world && (at.x > scene_.world->size.x || at.y > scene_.world->size.y)) continue;
    wreckage.restore(i, {placement, at, json["height"].number(), read_point(json["velocity"]), json["up"].number(),
                         json["tick"].integer()});
  }
}

void SceneRecords::load(dream::Commerce& commerce, dream::Millis now) const {
  commerce.restore(journal_.read(kEconomy, key("")), all(kTask), now);
}

void SceneRecords::store(const dream::Blow& blow) {
  const dream::Collider& broken = scene_.colliders[blow.collider];
  JsonWriter out;
  out.begin_object().field("placement", scene_.placements[broken.placement].id).field("zone", zone_id(scene_, broken));
  out.field("order", journal_.seq()).field("at", blow.at).field("velocity", blow.velocity);
  journal_.save(
      {std::string(kDamage), damage_key(blow.collider), out.field("direction", blow.direction).end_object().take()});
}

void SceneRecords::store(const dream::Ball& ball) {
  const dream::Placement& placement = scene_.placements[ball.placement];
  JsonWriter out;
  out.begin_object().field("placedAt", placement.at).field("at", ball.at).field("height", ball.height);
  out.field("velocity", ball.velocity).field("up", ball.up).field("tick", ball.tick);
  journal_.save({std::string(kBall), key(placement.id), out.end_object().take()});
}

void SceneRecords::store(const dream::Commerce& commerce) {
  journal_.save({std::string(kEconomy), key(""), commerce.save()});
}

void SceneRecords::store_task(const dream::Commerce& commerce, const std::string& user_id) {
  const auto task = commerce.resident_tasks().find(user_id);
  if (task == commerce.resident_tasks().end()) return journal_.erase(kTask, key(user_id));
  journal_.save({std::string(kTask), key(user_id), commerce.save(task->second), user_id});
}

void SceneRecords::erase_damage(std::size_t collider) { journal_.erase(kDamage, damage_key(collider)); }

void SceneRecords::erase_all() {
  for (const std::string_view kind : {kDamage, kBall, kEconomy, kTask}) {
    for (const auto& entry : all(kind)) journal_.erase(kind, key(entry.first));
  }
}

}  // namespace world_npc::executor
