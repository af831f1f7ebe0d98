#include "executor/belongings.h"

#include <algorithm>

#include "base/json_writer.h"

namespace world_npc::executor {
namespace {

constexpr std::string_view kAccount = "account";
constexpr std::string_view kFlags = "flags";
constexpr std::string_view kFamiliar = "familiar";

JsonWriter& write_counts(JsonWriter& out, const Goods& counts) {
  out.begin_object();
  for (const auto& [name, count] : counts) out.field(name, count);
  return out.end_object();
}

Goods read_counts(const Json& object) {
  Goods counts;
  for (const Json& count : object) counts.emplace(count.key(), count.integer());
  return counts;
}

}  // namespace

Account Belongings::account(const std::string& user_id) const {
  const Account& opening = stage_.town.opening_account;
  const Json json = stage_.journal.read(kAccount, user_id);
  if (!json.exists()) return opening;
  return {json["credits"].integer(), opening.capacity, json["satiety"].number(), read_counts(json["goods"])};
}

Holdings Belongings::all(const std::string& user_id) const {
  return {account(user_id), read_counts(stage_.journal.read(kFlags, user_id)), acquaintances(user_id)};
}

std::vector<std::string> Belongings::acquaintances(const std::string& user_id) const {
  std::vector<std::string> npc_ids;
  for (const Json& id : stage_.journal.read(kFamiliar, user_id)) npc_ids.push_back(id.string());
  return npc_ids;
}

bool Belongings::is_familiar(const std::string& user_id, NpcId npc) const {
  return std::ranges::count(acquaintances(user_id), stage_.town.npc(npc).id) > 0;
}

Answer<Account> Belongings::adjust(const AdjustAccount& command) {
  Account changed = account(command.user_id);
  const Posting posting{&changed, command.credits, command.goods};
  return transfer({&posting, 1}).map([&] {
    set_account(command.user_id, changed);
    return changed;
  });
}

void Belongings::set_account(const std::string& user_id, const Account& account) {
  JsonWriter out;
  out.begin_object().field("credits", account.credits).field("satiety", account.satiety).key("goods");
  save(kAccount, user_id, write_counts(out, account.goods).end_object().take());
}

void Belongings::set_flags(const std::string& user_id, const Holdings::Flags& flags) {
  JsonWriter out;
  save(kFlags, user_id, write_counts(out, flags).take());
}

void Belongings::make_familiar(const std::string& user_id, NpcId npc) {
  if (is_familiar(user_id, npc)) return;
  JsonWriter out;
  out.begin_array();
  for (const std::string& id : acquaintances(user_id)) out.value(id);
  save(kFamiliar, user_id, out.value(stage_.town.npc(npc).id).end_array().take());
}

void Belongings::erase(const std::string& user_id) {
  for (const std::string_view kind : {kAccount, kFlags, kFamiliar}) stage_.journal.erase(kind, user_id);
}

void Belongings::save(std::string_view kind, const std::string& user_id, std::string json) {
  stage_.journal.save({std::string(kind), user_id, std::move(json), user_id});
}

}  // namespace world_npc::executor
