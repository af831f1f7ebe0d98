#include "executor/scenes/scenes.h"

#include <algorithm>

namespace world_npc::executor {

Scenes::Scenes(const MapScene::Shared& shared) : shared_(shared) {
  SceneRecords::refund_orphans(shared.context, shared.resident_records);
  for (const auto& entry : shared.context.town().scenes) scenes_.try_emplace(entry.first, shared, entry.first);
  set_timer();
}

void Scenes::set_timer() {
  WorldTime due = kNever;
  for (const auto& entry : scenes_) due = std::min(due, entry.second.next_due());
  shared_.context.timers.set(Alarm::scenes, due);
}

void Scenes::wake() {
  for (auto& entry : scenes_) entry.second.wake();
  set_timer();
}

void Scenes::review() {
  for (auto& entry : scenes_) entry.second.review();
  set_timer();
}

void Scenes::before_edit() {
  for (auto& entry : scenes_) entry.second.before_edit();
}

void Scenes::resident_moved(const std::string& user_id, bool arrives) {
  for (auto& [map, scene] : scenes_) {
    if (arrives && scene.commerce() != nullptr && shared_.residents.find(user_id)->map == map)
      shared_.resident_records.open_account(user_id);
    if (scene.task_of(user_id) == nullptr) continue;
    scene.with_commerce([&](dream::Commerce& commerce, dream::Millis now) { commerce.resident_moved(user_id, now); });
    set_timer();
  }
}

void Scenes::announce_changes(const Scenes& before, const TownDiff& diff, std::optional<MapId> regardless) {
  std::map<MapId, const MapScene*> earlier;
  for (const auto& [was, scene] : before.scenes_) {
    if (const auto map = diff.map(was)) earlier[*map] = &scene;
  }
  for (const auto& entry : scenes_) earlier.try_emplace(entry.first);
  for (const auto& [map, was] : earlier) {
    const auto scene = scenes_.find(map);
    if (map != regardless && was != nullptr && scene != scenes_.end() && scene->second.looks_like(*was)) continue;
    shared_.context.emit(map, SceneChanged{std::make_shared<const SceneNews>(SceneNews{SceneNews::Reset{}})});
  }
}

Answer<MapId> Scenes::find(std::string_view map_id) const {
  auto map = look_up(shared_.context.town().graph.map_ids(), map_id, "map");
  if (!map || scenes_.contains(*map)) return map;
  return refuse(refused::kNotFound, "the map " + in_quotes(map_id) + " has no scene");
}

Answer<dream::Driven> Scenes::drive(const Drive& command) {
  return look_up(shared_.context.town().graph.map_ids(), command.map_id, "map").map([&](MapId map) {
    const auto scene = scenes_.find(map);
    if (scene == scenes_.end()) return dream::Driven{.velocity = command.velocity};
    auto driven = scene->second.drive({command.from, command.to, command.velocity, command.radius, command.height});
    set_timer();
    return driven;
  });
}

// The economy that holds the resident's task, or else one that knows the order's ids: their own map's if it does.
Answer<MapScene*> Scenes::scene_for(const Trade& command, const dream::Order& order) {
  const Resident* resident = shared_.residents.find(command.user_id);
  const auto rank = [&](const std::pair<const MapId, MapScene>& entry) {
    const dream::Commerce* commerce = entry.second.commerce();
    return std::tuple(commerce != nullptr, commerce != nullptr && commerce->recognizes(order),
                      entry.second.task_of(command.user_id) != nullptr,
                      resident != nullptr && resident->map == entry.first);
  };
  const auto best = std::ranges::max_element(scenes_, {}, rank);
  if (best == scenes_.end() || best->second.commerce() == nullptr)
    return refuse(refused::kNotFound, "no scene of this world has an economy");
  if (const auto known = best->second.commerce()->recognizes(order); !known) {
    const bool is_carried = shared_.resident_records.account(command.user_id).count(order.good) > 0;
    return fail(order.deal == dream::Deal::eat && is_carried ? explain(dream::Reason::not_food) : known.error());
  }
  const bool is_busy_elsewhere = std::ranges::any_of(
      scenes_, [&](const auto& entry) { return &entry != &*best && entry.second.task_of(command.user_id) != nullptr; });
  if (is_busy_elsewhere && best->second.task_of(command.user_id) == nullptr && order.deal != dream::Deal::eat)
    return fail(explain(dream::Reason::has_task));
  return &best->second;
}

Answer<> Scenes::trade(const Trade& command) {
  const dream::Order order{command.action, command.market, command.good, command.task, command.npc_id};
  return scene_for(command, order).and_then([&](MapScene* scene) {
    Answer<> answer;
    scene->with_commerce([&](dream::Commerce& commerce, dream::Millis now) {
      answer = commerce.carry_out(command.user_id, order, now);
    });
    set_timer();
    return answer;
  });
}

Answer<std::optional<Point>> Scenes::respawn(const Respawn& command) {
  return find(command.map_id).map([&](MapId map) {
    MapScene& scene = scenes_.at(map);
    if (const dream::Task* task = scene.task_of(command.user_id); task && task->kind == dream::TaskKind::shared_meal) {
      scene.with_commerce(
          [&](dream::Commerce& commerce, dream::Millis now) { commerce.drop_task(command.user_id, now); });
      set_timer();
    }
    const auto& world = shared_.context.town().scenes.at(map)->world;
    return world ? world->spawn : std::nullopt;
  });
}

void Scenes::forget_resident(const std::string& user_id) {
  for (auto& [map, scene] : scenes_) {
    if (scene.task_of(user_id) == nullptr) continue;
    scene.with_commerce([&](dream::Commerce& commerce, dream::Millis now) { commerce.drop_task(user_id, now); });
  }
  SceneRecords::erase_tasks_of(shared_.context.records, user_id);
  set_timer();
}

void Scenes::forget(MapId map) {
  scenes_.at(map).forget();
  shared_.programs.forget(map);
  shared_.resident_records.forget(map);
}

void Scenes::hold(NpcId npc, bool is_held) {
  const Authored& authored = *shared_.context.town().npc(npc).authored;
  MapScene& scene = scenes_.at(authored.map);
  if (scene.commerce() == nullptr) return;
  const auto placement = static_cast<std::size_t>(authored.placement - authored.scene->placements.data());
  scene.with_commerce([&](dream::Commerce& commerce, dream::Millis now) { commerce.hold(placement, is_held, now); });
  set_timer();
}

bool Scenes::sees(MapId map, Point from, Point to) const {
  const auto scene = scenes_.find(map);
  return scene == scenes_.end() || scene->second.wreckage().sees(from, to);
}

// A planned NPC's behavior goes by the economy of the map that it is on.
Programs::Standing Scenes::standing(const std::string& user_id, NpcId npc) const {
  const MapId map = shared_.motion.body(npc).map;
  const auto scene = scenes_.find(map);
  if (scene == scenes_.end() || scene->second.commerce() == nullptr) return {};
  dream::Deeds deeds = shared_.resident_records.deeds(user_id, shared_.context.town().graph.map(map).id);
  return {milestones_reached(scene->second.commerce()->economy(), deeds),
          deeds.shared_meals[shared_.context.town().npc(npc).id]};
}

SceneView Scenes::view(MapId map) const {
  const auto scene = scenes_.find(map);
  return scene == scenes_.end() ? SceneView{} : scene->second.view();
}

EconomyView Scenes::economy(MapId map) const {
  const auto scene = scenes_.find(map);
  return scene == scenes_.end() ? EconomyView{} : scene->second.economy();
}

void Scenes::report(const std::string& user_id, Holdings& holdings) const {
  for (auto& [map_id, deeds] : shared_.resident_records.deeds(user_id)) {
    const auto map = shared_.context.town().graph.map_ids().find(map_id);
    const auto scene = map ? scenes_.find(*map) : scenes_.end();
    const dream::Commerce* commerce = scene != scenes_.end() ? scene->second.commerce() : nullptr;
    holdings.record.push_back({map_id, deeds.tasks, deeds.shared_meals});
    if (commerce != nullptr) holdings.record.back().milestones = milestones_reached(commerce->economy(), deeds);
  }
  for (const auto& [map, scene] : scenes_) {
    if (const dream::Task* task = scene.task_of(user_id)) holdings.task = scene.describe(*task);
  }
}

}  // namespace world_npc::executor
