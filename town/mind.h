#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/ids.h"
#include "town/conditions/expression.h"

// What an author gives NPCs to know and to do (docs/minds.md).
namespace world_npc {

// Likings between NPCs, from which on one seeks the other out, is curt with them, or keeps away.
inline constexpr int kFriendLiking = 30, kCurtLiking = -10, kEnemyLiking = -30;

struct Relation {
  NpcId to{};
  std::string kind;  // What the other is to this NPC. Whoever knows this NPC knows that too.
  int liking = 0;
  std::string text;
};

struct Secret {
  std::string text;
  conditions::Expression when;  // One that has none is never told, and so is not loaded.
};

struct Act {
  std::string id;
  std::string description;
  std::optional<conditions::Expression> when;
  std::vector<conditions::Effect> effects;
  std::int64_t cooldown_ms = 0;  // On the calendar, for each NPC and resident.
  ActChoices args;
};

struct Mind {
  std::string short_name;
  std::vector<Relation> relations;
  std::vector<Secret> secrets;
  std::vector<std::size_t> acts;  // In Town::acts.
};

struct Lore {
  std::string text;
  std::optional<std::vector<NpcId>> known_by;  // Sorted. Without it, everyone.
  bool has_keywords = false;

  [[nodiscard]] bool is_known_by(NpcId npc) const { return !known_by || std::ranges::binary_search(*known_by, npc); }
};

}  // namespace world_npc
