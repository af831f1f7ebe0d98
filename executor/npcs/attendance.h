#pragma once

#include "executor/core/context.h"

// Whether an NPC is in town or away, as the world file says or the game has since ordered.
namespace world_npc::executor {

[[nodiscard]] inline bool should_be_present(const RecordCache& records, const Npc& who) {
  const Record* record = records.find(kind::kPresence, who.id);
  return record == nullptr || who.is_placed() || who.is_removed ? who.present : record->value == "true";
}

[[nodiscard]] inline bool should_be_present(const WorldContext& context, NpcId npc) {
  return should_be_present(context.records, context.town().npc(npc));
}

// Only a departure from the world file is stored, so that a later edit to the file still counts.
inline void order_presence(WorldContext& context, NpcId npc, bool present) {
  const Npc& who = context.town().npc(npc);
  const std::string value = present ? "true" : "false";
  context.records.save({std::string(kind::kPresence), who.id, present == who.present ? "" : value});
}

}  // namespace world_npc::executor
