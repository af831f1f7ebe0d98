#pragma once

#include <map>
#include <string>
#include <vector>

#include "dream/commerce/party.h"
#include "executor/core/dream_clock.h"
#include "executor/reports.h"

namespace world_npc::executor {

// What the world keeps for each resident: an account, flags, which NPCs know them, and what they have done in each
// economy. It lives in the record cache alone, in records that the resident owns.
class ResidentRecords {
 public:
  ResidentRecords(WorldContext& context, DreamClock& clock);

  // The opening balance, until something opens or changes it.
  [[nodiscard]] Account account(const std::string& user_id) const;
  [[nodiscard]] Holdings all(const std::string& user_id) const;
  [[nodiscard]] bool is_familiar(const std::string& user_id, NpcId npc) const;
  [[nodiscard]] std::map<std::string, dream::Deeds> deeds(const std::string& user_id) const;  // By map.
  [[nodiscard]] dream::Deeds deeds(const std::string& user_id, const std::string& map_id) const {
    return deeds(user_id)[map_id];
  }

  // Their satiety drains from now on, if it did not already.
  void open_account(const std::string& user_id);
  Answer<Account> adjust(const AdjustAccount& command);
  void set_account(const std::string& user_id, const Account& account);
  void set_flags(const std::string& user_id, const Holdings::Flags& flags);
  void make_familiar(const std::string& user_id, NpcId npc);
  void set_deeds(const std::string& user_id, const std::string& map_id, const dream::Deeds& done);
  void erase(const std::string& user_id);
  void load(const LoadResident& command);
  void unload(const std::string& user_id);

  // Applies after_start_over to each record that is loaded.
  void forget(MapId map);

 private:
  [[nodiscard]] std::vector<std::string> acquaintances(const std::string& user_id) const;
  void save(std::string_view kind, const std::string& user_id, std::string json);

  WorldContext& context_;
  DreamClock& clock_;
  double drain_per_s_;
};

}  // namespace world_npc::executor
