#pragma once

#include <cstddef>
#include <string>

#include "base/ids.h"

namespace world_npc {

// One of a Dream scene's crowd. Clients see it as an NPC, but it is not among Town::npcs, so no plan, tie, prompt or
// count can take it in.
struct CrowdMember {
  std::string id;
  std::string name;
  std::string object;
  bool hops = false;
  MapId map{};
  std::size_t position = 0;  // Among the members of that map's scene.
};

// Views and events name a member by an NpcId beyond those of any town's NPCs.
inline constexpr std::size_t kFirstMember = std::size_t{1} << 31;

[[nodiscard]] constexpr bool is_member(NpcId id) { return index(id) >= kFirstMember; }
// From and to a position in Town::members.
[[nodiscard]] constexpr NpcId member_id(std::size_t position) { return id_at<NpcId>(kFirstMember + position); }
[[nodiscard]] constexpr std::size_t member_index(NpcId id) { return index(id) - kFirstMember; }

}  // namespace world_npc
