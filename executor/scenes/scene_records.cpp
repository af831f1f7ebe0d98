#include "executor/scenes/scene_records.h"

#include <algorithm>

#include "dream/collider.h"
#include "town/stored_numbers.h"

namespace world_npc::executor {

void SceneRecords::erase_tasks_of(RecordCache& records, const std::string& user_id) {
  for (const std::string& key : records.keys(kind::kTask)) {
    if (records.find(kind::kTask, key)->owner == user_id) records.erase(kind::kTask, key);
  }
}

void SceneRecords::refund_orphans(WorldContext& context, ResidentRecords& resident_records) {
  for (const std::string& key : context.records.keys(kind::kTask)) {
    const auto map = context.town().graph.map_ids().find(key.substr(0, key.find('\n')));
    if (map && context.town().scenes.contains(*map) && context.town().scenes.at(*map)->economy) continue;
    const dream::Escrow escrow = dream::read_escrow(context.records.read(kind::kTask, key));
    if (!escrow.supplier.empty()) continue;
    const std::string user_id = context.records.find(kind::kTask, key)->owner;
    Account account = resident_records.account(user_id);
    give_back(account, 0, escrow.goods);
    resident_records.set_account(user_id, account);
    context.records.erase(kind::kTask, key);
  }
}

std::map<std::string, Json> SceneRecords::all(std::string_view kind) const {
  const std::string prefix = key("");
  std::map<std::string, Json> found;
  for (const Record& record : context_.records.under(kind, prefix))
    found.emplace(record.key.substr(prefix.size()), context_.records.read(kind, record.key));
  return found;
}

std::string SceneRecords::damage_key(std::size_t collider) const {
  const dream::Collider& broken = scene_.colliders[collider];
  return key(scene_.placements[broken.placement].id + "\n" + std::string(zone_id(scene_, broken)));
}

void SceneRecords::load(dream::Wreckage& wreckage) const {
  std::multimap<std::int64_t, dream::Blow> blows;
  for (const auto& [name, json] : all(kind::kDamage)) {
    const auto collider = find_collider(scene_, json["placement"].text(), json["zone"].text());
    if (!collider || !frailty_of(scene_, scene_.colliders[*collider])) continue;
    blows.emplace(json["order"].integer(),
                  dream::Blow{*collider, time_in(json["at"]), point_in(json["velocity"]), point_in(json["direction"])});
  }
  for (const auto& entry : blows) wreckage.restore(entry.second);

  for (std::size_t i = 0; i < wreckage.balls().size(); ++i) {
    const std::size_t placement = wreckage.balls()[i].placement;
    const Json json = context_.records.read(kind::kBall, key(scene_.placements[placement].id));
    // A ball that its author has moved, or has left outside the world, starts afresh.
    if (!json.exists() || point_in(json["placedAt"]) != scene_.placements[placement].at) continue;
    const Point at = point_in(json["at"]);
    if (scene_.world && (at.x > scene_.world->size.x || at.y > scene_.world->size.y)) continue;
    wreckage.restore(i, {placement, at, coordinate_in(json["height"]), point_in(json["velocity"]),
                         coordinate_in(json["up"]), time_in(json["tick"])});
  }
}

void SceneRecords::load(dream::Commerce& commerce, dream::Millis now) const {
  commerce.restore(context_.records.read(kind::kEconomy, key("")), all(kind::kTask), now);
}

void SceneRecords::store(const dream::Blow& blow) {
  const dream::Collider& broken = scene_.colliders[blow.collider];
  JsonWriter out;
  out.begin_object().field("placement", scene_.placements[broken.placement].id).field("zone", zone_id(scene_, broken));
  out.field("order", context_.seq()).field("at", blow.at).field("velocity", blow.velocity);
  context_.records.save({std::string(kind::kDamage), damage_key(blow.collider),
                         out.field("direction", blow.direction).end_object().take()});
}

void SceneRecords::store(const dream::Ball& ball) {
  const dream::Placement& placement = scene_.placements[ball.placement];
  JsonWriter out;
  out.begin_object().field("placedAt", placement.at).field("at", ball.at).field("height", ball.height);
  out.field("velocity", ball.velocity).field("up", ball.up).field("tick", ball.tick);
  context_.records.save({std::string(kind::kBall), key(placement.id), out.end_object().take()});
}

void SceneRecords::store(const dream::Commerce& commerce) {
  context_.records.save({std::string(kind::kEconomy), key(""), commerce.save()});
}

void SceneRecords::store_task(const dream::Commerce& commerce, const std::string& user_id) {
  const auto task = commerce.resident_tasks().find(user_id);
  if (task == commerce.resident_tasks().end()) return context_.records.erase(kind::kTask, key(user_id));
  context_.records.save({std::string(kind::kTask), key(user_id), commerce.save(task->second), user_id});
}

void SceneRecords::erase_damage(std::size_t collider) { context_.records.erase(kind::kDamage, damage_key(collider)); }

void SceneRecords::erase_all() {
  for (const std::string_view kind : {kind::kDamage, kind::kBall, kind::kEconomy, kind::kTask}) {
    for (const auto& entry : all(kind)) context_.records.erase(kind, key(entry.first));
  }
}

}  // namespace world_npc::executor
