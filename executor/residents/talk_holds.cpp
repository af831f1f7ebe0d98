#include "executor/residents/talk_holds.h"

#include <cassert>

namespace world_npc::executor {

void TalkHolds::add(const Holds::Hold& hold) {
  assert(motion_.body(hold.npc).present);
  if ((hold.kind == HoldKind::chat && controller_.is_hurrying(hold.npc)) || !holds_.add(hold)) return;
  if (!is_placed(hold.npc)) return controller_.stop_for_talk(hold.npc);
  programs_.hold(hold.npc, hold.user_id);
  scenes_.hold(hold.npc, true);
}

void TalkHolds::remove(const Holds::Hold& hold) {
  if (!holds_.remove(hold)) return;
  if (!is_placed(hold.npc)) return controller_.resume_after_talk(hold.npc);
  scenes_.hold(hold.npc, false);
  programs_.release(hold.npc);
}

void TalkHolds::carry_over(const TalkHolds& before, const TownDiff& diff) {
  for (const Holds::Hold& hold : before.holds_.all()) {
    if (!before.motion_.body(hold.npc).present) continue;
    const NpcId npc = *diff.npc(hold.npc);
    if (holds_.add({hold.user_id, npc, hold.kind}) && is_placed(npc)) scenes_.hold(npc, true);
  }
}

}  // namespace world_npc::executor
