#pragma once

#include <string>
#include <vector>

#include "executor/reports.h"
#include "executor/stage.h"

namespace world_npc::executor {

// What the world keeps for each resident: an account, flags, and which NPCs know them. It lives in the journal alone,
// in records that the resident owns.
class Belongings {
 public:
  explicit Belongings(Stage& stage) : stage_(stage) {}

  // The opening balance, until something changes it.
  [[nodiscard]] Account account(const std::string& user_id) const;
  [[nodiscard]] Holdings all(const std::string& user_id) const;
  [[nodiscard]] bool is_familiar(const std::string& user_id, NpcId npc) const;

  Answer<Account> adjust(const AdjustAccount& command);
  void set_account(const std::string& user_id, const Account& account);
  void set_flags(const std::string& user_id, const Holdings::Flags& flags);
  void make_familiar(const std::string& user_id, NpcId npc);
  void erase(const std::string& user_id);

 private:
  [[nodiscard]] std::vector<std::string> acquaintances(const std::string& user_id) const;
  void save(std::string_view kind, const std::string& user_id, std::string json);

  Stage& stage_;
};

}  // namespace world_npc::executor
