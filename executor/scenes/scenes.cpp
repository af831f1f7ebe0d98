#include "executor/scenes/scenes.h"

#include <algorithm>

namespace world_npc::executor {

Scenes::Scenes(const Site::Shared& shared) : shared_(shared) {
  shared.programs.set_in(*this);
  SceneRecords::refund_orphans(shared.stage, shared.belongings);
  for (const auto& entry : shared.stage.town.scenes) sites_.try_emplace(entry.first, shared, entry.first);
  set_timer();
}

void Scenes::set_timer() {
  WorldTime due = kNever;
  for (const auto& entry : sites_) due = std::min(due, entry.second.next_due());
  shared_.stage.timers.set(Alarm::scenes, due);
}

void Scenes::wake() {
  for (auto& entry : sites_) entry.second.wake();
  set_timer();
}

void Scenes::review() {
  for (auto& entry : sites_) entry.second.review();
  set_timer();
}

void Scenes::before_edit() {
  for (auto& entry : sites_) entry.second.before_edit();
}

void Scenes::resident_moved(const std::string& user_id, bool arrives) {
  for (auto& [map, site] : sites_) {
    if (arrives && site.commerce() != nullptr && shared_.residents.find(user_id)->map == map)
      shared_.belongings.open_account(user_id);
    if (site.task_of(user_id) == nullptr) continue;
    site.with_commerce([&](dream::Commerce& commerce, dream::Millis now) { commerce.resident_moved(user_id, now); });
    set_timer();
  }
}

void Scenes::announce_changes(const Scenes& before, const Edit& edit, std::optional<MapId> regardless) {
  std::map<MapId, const Site*> earlier;
  for (const auto& [was, site] : before.sites_) {
    if (const auto map = edit.map(was)) earlier[*map] = &site;
  }
  for (const auto& entry : sites_) earlier.try_emplace(entry.first);
  for (const auto& [map, was] : earlier) {
    const auto site = sites_.find(map);
    if (map != regardless && was != nullptr && site != sites_.end() && site->second.looks_like(*was)) continue;
    shared_.stage.emit(map, SceneChanged{std::make_shared<const SceneNews>(SceneNews{SceneNews::Reset{}})});
  }
}

Answer<MapId> Scenes::find(std::string_view map_id) const {
  auto map = look_up(shared_.stage.town.graph.map_ids(), map_id, "map");
  if (!map || sites_.contains(*map)) return map;
  return refuse(refused::kNotFound, "the map " + in_quotes(map_id) + " has no scene");
}

Answer<dream::Driven> Scenes::drive(const Drive& command) {
  return look_up(shared_.stage.town.graph.map_ids(), command.map_id, "map").map([&](MapId map) {
    const auto site = sites_.find(map);
    if (site == sites_.end()) return dream::Driven{.velocity = command.velocity};
    auto driven = site->second.drive({command.from, command.to, command.velocity, command.radius, command.height});
    set_timer();
    return driven;
  });
}

// The economy that holds the resident's task, or else one that knows the order's ids: their own map's if it does.
Answer<Site*> Scenes::site_for(const Trade& command, const dream::Order& order) {
  const Resident* resident = shared_.residents.find(command.user_id);
  const auto rank = [&](const std::pair<const MapId, Site>& entry) {
    const dream::Commerce* commerce = entry.second.commerce();
    return std::tuple(commerce != nullptr, commerce != nullptr && commerce->recognizes(order),
                      entry.second.task_of(command.user_id) != nullptr,
                      resident != nullptr && resident->map == entry.first);
  };
  const auto best = std::ranges::max_element(sites_, {}, rank);
  if (best == sites_.end() || best->second.commerce() == nullptr)
    return refuse(refused::kNotFound, "no scene of this world has an economy");
  if (const auto known = best->second.commerce()->recognizes(order); !known) {
    const bool is_carried = shared_.belongings.account(command.user_id).count(order.good) > 0;
    return fail(order.deal == dream::Deal::eat && is_carried ? explain(dream::Reason::not_food) : known.error());
  }
  const bool is_busy_elsewhere = std::ranges::any_of(
      sites_, [&](const auto& entry) { return &entry != &*best && entry.second.task_of(command.user_id) != nullptr; });
  if (is_busy_elsewhere && best->second.task_of(command.user_id) == nullptr && order.deal != dream::Deal::eat)
    return fail(explain(dream::Reason::has_task));
  return &best->second;
}

Answer<> Scenes::trade(const Trade& command) {
  const dream::Order order{command.action, command.market, command.good, command.task, command.npc_id};
  return site_for(command, order).and_then([&](Site* site) {
    Answer<> answer;
    site->with_commerce([&](dream::Commerce& commerce, dream::Millis now) {
      answer = commerce.carry_out(command.user_id, order, now);
    });
    set_timer();
    return answer;
  });
}

Answer<std::optional<Point>> Scenes::respawn(const Respawn& command) {
  return find(command.map_id).map([&](MapId map) {
    Site& site = sites_.at(map);
    if (const dream::Task* task = site.task_of(command.user_id); task && task->kind == dream::TaskKind::shared_meal) {
      site.with_commerce(
          [&](dream::Commerce& commerce, dream::Millis now) { commerce.drop_task(command.user_id, now); });
      set_timer();
    }
    const auto& world = shared_.stage.town.scenes.at(map)->world;
    return world ? world->spawn : std::nullopt;
  });
}

void Scenes::forget_resident(const std::string& user_id) {
  for (auto& [map, site] : sites_) {
    if (site.task_of(user_id) == nullptr) continue;
    site.with_commerce([&](dream::Commerce& commerce, dream::Millis now) { commerce.drop_task(user_id, now); });
  }
  SceneRecords::erase_tasks_of(shared_.stage.journal, user_id);
  set_timer();
}

void Scenes::forget(MapId map) {
  sites_.at(map).forget();
  shared_.programs.forget(map);
  shared_.belongings.forget(map);
}

void Scenes::hold(NpcId npc, bool is_held) {
  const Authored& script = *shared_.stage.town.npc(npc).script;
  Site& site = sites_.at(script.map);
  if (site.commerce() == nullptr) return;
  const auto placement = static_cast<std::size_t>(script.placement - script.scene->placements.data());
  site.with_commerce([&](dream::Commerce& commerce, dream::Millis now) { commerce.hold(placement, is_held, now); });
  set_timer();
}

bool Scenes::sees(MapId map, Point from, Point to) const {
  const auto site = sites_.find(map);
  return site == sites_.end() || site->second.wreckage().sees(from, to);
}

// A planned NPC's behavior goes by the economy of the map that it is on.
Programs::Setting::Standing Scenes::standing(const std::string& user_id, NpcId npc) const {
  const MapId map = shared_.motion.body(npc).map;
  const auto site = sites_.find(map);
  if (site == sites_.end() || site->second.commerce() == nullptr) return {};
  dream::Deeds deeds = shared_.belongings.deeds(user_id, shared_.stage.town.graph.map(map).id);
  return {milestones_reached(site->second.commerce()->economy(), deeds),
          deeds.shared_meals[shared_.stage.town.npc(npc).id]};
}

SceneView Scenes::view(MapId map) const {
  const auto site = sites_.find(map);
  return site == sites_.end() ? SceneView{} : site->second.view();
}

EconomyView Scenes::economy(MapId map) const {
  const auto site = sites_.find(map);
  return site == sites_.end() ? EconomyView{} : site->second.economy();
}

void Scenes::report(const std::string& user_id, Holdings& holdings) const {
  for (auto& [map_id, deeds] : shared_.belongings.deeds(user_id)) {
    const auto map = shared_.stage.town.graph.map_ids().find(map_id);
    const auto site = map ? sites_.find(*map) : sites_.end();
    const dream::Commerce* commerce = site != sites_.end() ? site->second.commerce() : nullptr;
    holdings.record.push_back({map_id, deeds.tasks, deeds.shared_meals});
    if (commerce != nullptr) holdings.record.back().milestones = milestones_reached(commerce->economy(), deeds);
  }
  for (const auto& [map, site] : sites_) {
    if (const dream::Task* task = site.task_of(user_id)) holdings.task = site.describe(*task);
  }
}

}  // namespace world_npc::executor
