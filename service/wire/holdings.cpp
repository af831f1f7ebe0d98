#include "service/wire/holdings.h"

namespace world_npc::wire {
namespace {

JsonWriter& write_counts(JsonWriter& out, std::string_view key, const Goods& counts) {
  out.key(key).begin_object();
  for (const auto& [name, count] : counts) out.field(name, count);
  return out.end_object();
}

}  // namespace

std::string to_json(const Account& account) {
  JsonWriter out;
  out.begin_object().field("credits", account.credits).field("satiety", account.satiety);
  return write_counts(out, "goods", account.goods).field("capacity", account.capacity).end_object().take();
}

void write_holdings_fields(JsonWriter& out, const executor::Holdings& holdings) {
  out.key("account").raw(to_json(holdings.account));
  write_counts(out, "flags", holdings.flags).array_field("familiarWith", holdings.familiar_npc_ids);
}

}  // namespace world_npc::wire
