#pragma once

#include <set>

#include "base/string_map.h"
#include "town/turn.h"

namespace world_npc::runtime {

// Pairs whose talk is known to be stored, so that a stock reply need not ask storage whether the two have met.
class Acquaintances {
 public:
  static constexpr std::size_t kMaxPairs = 100'000;

  // False only means that storage must be asked.
  [[nodiscard]] bool have_met(const Pair& pair) const {
    const auto found = npcs_of_.find(pair.user_id);
    return found != npcs_of_.end() && found->second.contains(pair.npc_id);
  }

  void add(const Pair& pair) {
    if (count_ == kMaxPairs) *this = {};
    if (npcs_of_[pair.user_id].insert(pair.npc_id).second) ++count_;
  }

  void forget(const std::string& user_id) {
    if (const auto gone = npcs_of_.extract(user_id)) count_ -= gone.mapped().size();
  }

 private:
  StringMap<std::set<std::string>> npcs_of_;
  std::size_t count_ = 0;
};

}  // namespace world_npc::runtime
