#include "executor/core/resident_records.h"

#include <algorithm>

#include "dream/scene.h"
#include "town/counts.h"
#include "town/stored_numbers.h"

namespace world_npc::executor {
namespace {

constexpr std::array kKinds{kind::kAccount, kind::kFlags, kind::kFamiliar, kind::kDeeds};
constexpr std::array kKindsForEachNpc{kind::kLiking, kind::kNotes};  // Standings writes these.

// By the scene that gives the opening balance.
double drain_of(const Town& town) {
  for (const auto& [map, scene] : town.scenes) {
    if (scene->economy) return std::ranges::find(scene->economy->accounts, "", &dream::Account::actor)->drain_per_s;
  }
  return 0;
}

}  // namespace

ResidentRecords::ResidentRecords(WorldContext& context, DreamClock& clock)
    : context_(context), clock_(clock), drain_per_s_(drain_of(context.town())) {}

Account ResidentRecords::account(const std::string& user_id) const {
  const Account& opening = context_.town().opening_account;
  const Json json = context_.records.read(kind::kAccount, user_id);
  if (!json.exists()) return opening;
  const Json since = json["satietySince"];
  const dream::Satiety satiety{json["satiety"].number(), time_in(since), since.exists() ? drain_per_s_ : 0};
  return {amount_in(json["credits"]), opening.capacity, satiety.at(clock_.now()), read_counts(json["goods"])};
}

void ResidentRecords::open_account(const std::string& user_id) {
  if (drain_per_s_ > 0 && !context_.records.read(kind::kAccount, user_id)["satietySince"].exists())
    set_account(user_id, account(user_id));
}

Holdings ResidentRecords::all(const std::string& user_id) const {
  return {account(user_id), read_counts(context_.records.read(kind::kFlags, user_id)), acquaintances(user_id)};
}

std::vector<std::string> ResidentRecords::acquaintances(const std::string& user_id) const {
  std::vector<std::string> npc_ids;
  for (const Json& id : context_.records.read(kind::kFamiliar, user_id)) npc_ids.push_back(id.string());
  return npc_ids;
}

bool ResidentRecords::is_familiar(const std::string& user_id, NpcId npc) const {
  return std::ranges::count(acquaintances(user_id), context_.town().npc(npc).id) > 0;
}

Answer<Account> ResidentRecords::adjust(const AdjustAccount& command) {
  Account changed = account(command.user_id);
  const Posting posting{&changed, command.credits, command.goods};
  return transfer({&posting, 1}).map([&] {
    set_account(command.user_id, changed);
    return changed;
  });
}

void ResidentRecords::set_account(const std::string& user_id, const Account& account) {
  JsonWriter out;
  out.begin_object().field("credits", account.credits).field("satiety", account.satiety);
  if (drain_per_s_ > 0) {
    out.field("satietySince", clock_.now());
    clock_.store();
  }
  save(kind::kAccount, user_id, write_counts(out.key("goods"), account.goods).end_object().take());
}

void ResidentRecords::set_flags(const std::string& user_id, const Holdings::Flags& flags) {
  JsonWriter out;
  save(kind::kFlags, user_id, write_counts(out, flags).take());
}

void ResidentRecords::make_familiar(const std::string& user_id, NpcId npc) {
  if (is_familiar(user_id, npc)) return;
  std::vector<std::string> npc_ids = acquaintances(user_id);
  npc_ids.push_back(context_.town().npc(npc).id);
  save(kind::kFamiliar, user_id, JsonWriter().array(npc_ids).take());
}

std::map<std::string, dream::Deeds> ResidentRecords::deeds(const std::string& user_id) const {
  std::map<std::string, dream::Deeds> by_map;
  for (const Json& json : context_.records.read(kind::kDeeds, user_id))
    by_map[std::string(json.key())] = {read_counts(json["completed"]), read_counts(json["sharedMeals"])};
  return by_map;
}

void ResidentRecords::set_deeds(const std::string& user_id, const std::string& map_id, const dream::Deeds& done) {
  auto by_map = deeds(user_id);
  done == dream::Deeds{} ? void(by_map.erase(map_id)) : void(by_map[map_id] = done);
  JsonWriter out;
  out.begin_object();
  for (const auto& [id, there] : by_map) {
    write_counts(out.key(id).begin_object().key("completed"), there.tasks);
    write_counts(out.key("sharedMeals"), there.shared_meals).end_object();
  }
  save(kind::kDeeds, user_id, by_map.empty() ? "" : out.end_object().take());
}

void ResidentRecords::erase(const std::string& user_id) {
  for (const std::string_view kind : kKinds) context_.records.erase(kind, user_id);
  for (const std::string_view kind : kKindsForEachNpc) {
    for (const Record& record : context_.records.under(kind, user_id + "\n")) context_.records.erase(kind, record.key);
  }
}

void ResidentRecords::load(const LoadResident& command) {
  for (const Record& record : command.records) {
    if (std::ranges::count(kKinds, record.kind) + std::ranges::count(kKindsForEachNpc, record.kind) > 0)
      context_.records.load(record);
  }
}

void ResidentRecords::unload(const std::string& user_id) {
  for (const std::string_view kind : kKinds) context_.records.unload(kind, user_id);
  for (const std::string_view kind : kKindsForEachNpc) {
    for (const Record& record : context_.records.under(kind, user_id + "\n")) context_.records.unload(kind, record.key);
  }
}

void ResidentRecords::forget(MapId map) {
  for (const std::string_view kind : kKindsThatStartOver) {
    for (const std::string& user_id : context_.records.keys(kind))
      context_.records.save(after_start_over(*context_.records.find(kind, user_id), context_.town(), map));
  }
}

void ResidentRecords::save(std::string_view kind, const std::string& user_id, std::string json) {
  context_.records.save({std::string(kind), user_id, std::move(json), user_id});
}

}  // namespace world_npc::executor
