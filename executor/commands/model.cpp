#include "executor/state/world_state.h"

namespace world_npc::executor {

std::optional<PlanJob> TakePlanJob::run(WorldState& world) const {
  return world->is_sweeping() ? std::nullopt : world->requests.take();
}

void PlanAnswered::run(WorldState& world) const {
  if (const auto npc = world.find_npc(npc_id)) world->controller.plan_answered(*npc, *this);
}

void PlanFailed::run(WorldState& world) const {
  if (const auto npc = world.find_npc(npc_id)) world->controller.plan_failed(*npc, *this);
}

void RetryPlans::run(WorldState& world) const { world->requests.retry(count); }

void EncounterWritten::run(WorldState& world) const { world->encounters.written(*this); }

}  // namespace world_npc::executor
