#include "service/wire/holdings.h"

#include "town/counts.h"

namespace world_npc::wire {

void write_account_fields(JsonWriter& out, const Account& account) {
  out.field("credits", account.credits).field("satiety", account.satiety);
  write_counts(out.key("goods"), account.goods).field("capacity", account.capacity);
}

JsonWriter& write_task_fields(JsonWriter& out, const executor::TaskView& task) {
  out.field("mapId", task.map_id).field("kind", task.kind).field("taskId", task.id);
  out.field_or_null("market", task.market_id).key("endsAt");
  task.ends_at ? out.value(*task.ends_at) : out.null();
  write_counts(out.key("escrow").begin_object().field("credits", task.credits).key("goods"), task.goods).end_object();
  if (!task.npc_id.empty()) out.field("npcId", task.npc_id);
  if (const auto& target = task.target) {
    out.key("target").begin_object().field("placementId", target->placement_id).field_or_null("zone", target->zone);
    out.field("x", target->at.x).field("y", target->at.y).field("radius", target->radius).end_object();
  }
  return out;
}

std::string account_json(const executor::Holdings& holdings) {
  JsonWriter out;
  write_account_fields(out.begin_object(), holdings.account);
  if (holdings.task) write_task_fields(out.key("task").begin_object(), *holdings.task).end_object();
  if (!holdings.record.empty()) {
    out.key("record").begin_object();
    for (const executor::Achievements& there : holdings.record) {
      write_counts(out.key(there.map_id).begin_object().key("completed"), there.completed);
      write_counts(out.key("sharedMeals"), there.shared_meals).array_field("milestones", there.milestones).end_object();
    }
    out.end_object();
  }
  return out.end_object().take();
}

void write_holdings_fields(JsonWriter& out, const executor::Holdings& holdings) {
  out.key("account").raw(account_json(holdings));
  write_counts(out.key("flags"), holdings.flags).array_field("familiarWith", holdings.familiar_npc_ids);
}

}  // namespace world_npc::wire
