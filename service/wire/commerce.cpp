#include "service/wire/commerce.h"

#include "service/wire/holdings.h"
#include "town/counts.h"

namespace world_npc::wire {

void write_stall_fields(JsonWriter& out, const executor::Stall& stall) {
  write_counts(out.field("open", stall.is_open).field("staffed", stall.is_staffed).key("goods"), stall.goods);
}

JsonWriter& write_market(JsonWriter& out, const dream::Scene& scene, const executor::Stall& stall) {
  const dream::Market& market = scene.economy->markets[stall.market];
  const Point counter = scene.placements[*dream::index_of(scene.placements, market.actor)].at;
  out.key(market.id).begin_object().field("label", market.label).field("npcId", market.actor);
  write_stall_fields(out.field("x", counter.x).field("y", counter.y).field("radius", market.radius), stall);
  out.key("prices").begin_object();
  for (const dream::Lot& lot : market.lots) {
    if (lot.price) out.field(scene.economy->goods[lot.good].id, *lot.price);
  }
  return out.end_object();
}

void write_catalog_fields(JsonWriter& out, const dream::Economy& economy) {
  out.key("goods").begin_object();
  for (const dream::Good& good : economy.goods)
    out.key(good.id).begin_object().field("label", good.label).field("food", good.food).end_object();
  out.end_object().key("tasks").begin_object();
  const auto begin_task = [&](const auto& job, std::string_view action, std::size_t market) -> JsonWriter& {
    out.key(job.id).begin_object().field("action", action).field("label", job.label);
    return out.field("market", economy.markets[market].id).field("pay", job.pay);
  };
  for (const dream::Work& work : economy.works) begin_task(work, "work", work.market).end_object();
  for (const dream::Delivery& run : economy.deliveries)
    begin_task(run, "collect", run.from_market).field("to", economy.markets[run.to_market].id).end_object();
  for (const dream::Repair& repair : economy.repairs) begin_task(repair, "repair", repair.market).end_object();
  for (const dream::Social& social : economy.socials) {
    out.key(social.id).begin_object().field("action", "invite").field("good", economy.goods[social.good].id);
    out.array_field("seats", social.seats).end_object();
  }
  out.end_object();
}

std::string to_json(const executor::EconomyView& view) {
  JsonWriter out;
  out.begin_object().key("accounts").begin_object();
  for (const auto& earner : view.earners) {
    write_account_fields(out.key(earner.account_id).begin_object().field("npcId", earner.npc_id), earner.account);
    write_counts(out.key("completed"), earner.completed);
    if (earner.task) write_task_fields(out.key("task").begin_object(), *earner.task).end_object();
    out.end_object();
  }
  out.end_object().key("markets").begin_object();
  for (const executor::Stall& stall : view.stalls)
    write_market(out, *view.scene, stall).field("credits", view.treasuries[stall.market]).end_object();
  out.end_object().key("residentTasks").begin_array();
  for (const auto& [user_id, task] : view.resident_tasks)
    write_task_fields(out.begin_object().field("userId", user_id), task).end_object();
  return out.end_array().end_object().take();
}

}  // namespace world_npc::wire
