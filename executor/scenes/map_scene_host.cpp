#include <algorithm>

#include "dream/collider.h"
#include "executor/scenes/map_scene.h"

// What a scene tells its economy of the town.
namespace world_npc::executor {

NpcId MapScene::npc_of(std::size_t placement) const {
  return *shared_.context.town().npc_ids.find(scene_.placements[placement].id);
}

std::int64_t MapScene::ms_since_midnight() const {
  return shared_.context.time().ms - CalendarTime::at(shared_.context.today(), 0).ms;
}

dream::Millis MapScene::next_time_of_day(std::int64_t ms_since_midnight) const {
  CalendarTime next{CalendarTime::at(shared_.context.today(), 0).ms + ms_since_midnight};
  if (next <= shared_.context.time()) next.ms += kMsPerDay;
  return shared_.clock.reading(shared_.context.when(next));
}

Point MapScene::npc_at(std::size_t placement) const {
  return shared_.motion.body(npc_of(placement)).action.position_at(shared_.context.now());
}

std::optional<Point> MapScene::resident_at(const std::string& user_id) const {
  const Resident* resident = shared_.residents.find(user_id);
  return resident != nullptr && resident->map == map_ ? std::optional(resident->at) : std::nullopt;
}

bool MapScene::is_on_a_map(const std::string& user_id) const { return shared_.residents.find(user_id) != nullptr; }

bool MapScene::knows(std::size_t placement, const std::string& user_id) const {
  return shared_.resident_records.is_familiar(user_id, npc_of(placement));
}

bool MapScene::has_a_resident_in(const dream::Collider& collider) {
  std::vector<Point> nearby;
  shared_.grid.residents_in(ResidentGrid::around(map_, {&collider.center, 1}, reach_of(collider)), nearby);
  return std::ranges::any_of(nearby, [&](Point resident) { return gap_to(collider, resident).distance < -1e-6; });
}

dream::Party MapScene::party(const std::string& user_id) const {
  const Account account = shared_.resident_records.account(user_id);
  return {account, {account.satiety, shared_.clock.now()}, shared_.resident_records.deeds(user_id, map_id_)};
}

void MapScene::keep(const std::string& user_id, const dream::Party& party) {
  Account account = party.purse;
  account.satiety = party.satiety.at(shared_.clock.now());
  shared_.resident_records.set_account(user_id, account);
  shared_.resident_records.set_deeds(user_id, map_id_, party.deeds);
}

}  // namespace world_npc::executor
