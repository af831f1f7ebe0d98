#include "executor/residents/game_holds.h"

namespace world_npc::executor {

Answer<> GameHolds::hold(NpcId npc, const HoldNpc& command) {
  const Motion::Body& body = motion_.body(npc);
  const Resident* resident = residents_.find(command.user_id);
  if (resident == nullptr) return refuse_the_unplaced();
  if (!body.present || body.map != resident->map)
    return refuse(refused::kWrongMap, "the NPC is not on the resident's map");
  if (body.action.as<Transition>() != nullptr) return refuse(refused::kInTransition, "the NPC is going through a door");
  motion_.face(npc, heading_towards(body.action.position_at(context_.now()), resident->at));
  talk_holds_.add({command.user_id, npc, HoldKind::game});
  lapses_.set({npc, command.user_id}, context_.now() + command.ms);
  return {};
}

void GameHolds::release(NpcId npc, const std::string& user_id) {
  lapses_.set({npc, user_id}, kNever);
  if (!holds_.all().contains({user_id, npc, HoldKind::game})) return;
  motion_.face(npc, std::nullopt);
  talk_holds_.remove({user_id, npc, HoldKind::game});
}

void GameHolds::lapse() {
  const Key key = lapses_.earliest();
  release(key.first, key.second);
}

bool GameHolds::is_held(NpcId npc) const {
  for (auto at = lapses_.all().lower_bound({npc, ""}); at != lapses_.all().end() && at->first.first == npc; ++at) {
    if (holds_.all().contains({at->first.second, npc, HoldKind::game})) return true;
  }
  return false;
}

void GameHolds::carry_over(const GameHolds& before, const TownDiff& diff) {
  for (const auto& [key, at] : before.lapses_.all()) {
    if (const auto npc = diff.npc(key.first)) lapses_.set({*npc, key.second}, at);
  }
}

}  // namespace world_npc::executor
