#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "town/town.h"

namespace world_npc::executor {

enum class HoldKind : std::uint8_t { chat, dialog, game };

// A talk outlasts a step of one metre back past the reach, so that it does not flicker at the edge.
[[nodiscard]] inline bool is_within_hold(const Town& town, Point npc, Point resident) {
  return distance(npc, resident) <= town.interact_radius + 10 + 1e-6;
}

// Who is keeping which NPC from walking on. An NPC stays until its last hold ends.
class Holds {
 public:
  struct Hold {
    std::string user_id;
    NpcId npc{};
    HoldKind kind = HoldKind::chat;

    friend auto operator<=>(const Hold&, const Hold&) = default;
  };

  explicit Holds(std::size_t npc_count) : counts_(npc_count) {}

  void make_room(std::size_t npc_count) { counts_.resize(npc_count); }

  [[nodiscard]] bool is_held(NpcId npc) const { return !holds_.empty() && counts_[index(npc)] > 0; }
  [[nodiscard]] const std::set<Hold>& all() const { return holds_; }

  [[nodiscard]] std::vector<Hold> of(const std::string& user_id) const {
    std::vector<Hold> found;
    for (auto hold = holds_.lower_bound({user_id}); hold != holds_.end() && hold->user_id == user_id; ++hold) {
      found.push_back(*hold);
    }
    return found;
  }

  // True if this is the NPC's first.
  bool add(const Hold& hold) { return holds_.insert(hold).second && ++counts_[index(hold.npc)] == 1; }
  // True if this was the NPC's last.
  bool remove(const Hold& hold) { return holds_.erase(hold) > 0 && --counts_[index(hold.npc)] == 0; }

  void remove_all(NpcId npc) {
    if (!is_held(npc)) return;
    std::erase_if(holds_, [&](const Hold& hold) { return hold.npc == npc; });
    counts_[index(npc)] = 0;
  }

 private:
  std::set<Hold> holds_;
  std::vector<std::uint32_t> counts_;
};

}  // namespace world_npc::executor
