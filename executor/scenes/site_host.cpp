#include <algorithm>

#include "dream/collider.h"
#include "executor/scenes/site.h"

// What a site tells its economy of the town.
namespace world_npc::executor {

NpcId Site::npc_of(std::size_t placement) const {
  return *shared_.stage.town.npc_ids.find(scene_.placements[placement].id);
}

std::int64_t Site::ms_since_midnight() const {
  return shared_.stage.time().ms - CalendarTime::at(shared_.stage.today(), 0).ms;
}

dream::Millis Site::next_time_of_day(std::int64_t ms_since_midnight) const {
  CalendarTime next{CalendarTime::at(shared_.stage.today(), 0).ms + ms_since_midnight};
  if (next <= shared_.stage.time()) next.ms += kMsPerDay;
  return shared_.clock.reading(shared_.stage.when(next));
}

Point Site::npc_at(std::size_t placement) const {
  return shared_.motion.body(npc_of(placement)).action.position_at(shared_.stage.now());
}

std::optional<Point> Site::resident_at(const std::string& user_id) const {
  const Resident* resident = shared_.residents.find(user_id);
  return resident != nullptr && resident->map == map_ ? std::optional(resident->at) : std::nullopt;
}

bool Site::is_on_a_map(const std::string& user_id) const { return shared_.residents.find(user_id) != nullptr; }

bool Site::knows(std::size_t placement, const std::string& user_id) const {
  return shared_.belongings.is_familiar(user_id, npc_of(placement));
}

bool Site::has_a_resident_in(const dream::Collider& collider) {
  return std::ranges::any_of(shared_.programs.residents_around(map_, collider.center, reach_of(collider)),
                             [&](Point resident) { return gap_to(collider, resident).distance < -1e-6; });
}

dream::Party Site::party(const std::string& user_id) const {
  const Account account = shared_.belongings.account(user_id);
  return {account, {account.satiety, shared_.clock.now()}, shared_.belongings.deeds(user_id, map_id_)};
}

void Site::keep(const std::string& user_id, const dream::Party& party) {
  Account account = party.purse;
  account.satiety = party.satiety.at(shared_.clock.now());
  shared_.belongings.set_account(user_id, account);
  shared_.belongings.set_deeds(user_id, map_id_, party.deeds);
}

}  // namespace world_npc::executor
