#include "executor/belongings.h"

#include <algorithm>

#include "dream/scene.h"
#include "town/counts.h"

namespace world_npc::executor {
namespace {

constexpr std::string_view kFlags = "flags";
constexpr std::array kKinds{Belongings::kAccount, kFlags, Belongings::kFamiliar, Belongings::kDeeds};

// By the scene that gives the opening balance.
double drain_of(const Town& town) {
  for (const auto& [map, scene] : town.scenes) {
    if (scene->economy) return std::ranges::find(scene->economy->accounts, "", &dream::Account::actor)->drain_per_s;
  }
  return 0;
}

}  // namespace

Belongings::Belongings(Stage& stage, DreamClock& clock)
    : stage_(stage), clock_(clock), drain_per_s_(drain_of(stage.town)) {}

Account Belongings::account(const std::string& user_id) const {
  const Account& opening = stage_.town.opening_account;
  const Json json = stage_.journal.read(kAccount, user_id);
  if (!json.exists()) return opening;
  const Json since = json["satietySince"];
  const dream::Satiety satiety{json["satiety"].number(), since.integer(), since.exists() ? drain_per_s_ : 0};
  return {json["credits"].integer(), opening.capacity, satiety.at(clock_.now()), read_counts(json["goods"])};
}

void Belongings::open_account(const std::string& user_id) {
  if (drain_per_s_ > 0 && !stage_.journal.read(kAccount, user_id)["satietySince"].exists())
    set_account(user_id, account(user_id));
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
  out.begin_object().field("credits", account.credits).field("satiety", account.satiety);
  if (drain_per_s_ > 0) {
    out.field("satietySince", clock_.now());
    clock_.store();
  }
  save(kAccount, user_id, write_counts(out.key("goods"), account.goods).end_object().take());
}

void Belongings::set_flags(const std::string& user_id, const Holdings::Flags& flags) {
  JsonWriter out;
  save(kFlags, user_id, write_counts(out, flags).take());
}

void Belongings::make_familiar(const std::string& user_id, NpcId npc) {
  if (is_familiar(user_id, npc)) return;
  std::vector<std::string> npc_ids = acquaintances(user_id);
  npc_ids.push_back(stage_.town.npc(npc).id);
  save(kFamiliar, user_id, JsonWriter().array(npc_ids).take());
}

std::map<std::string, dream::Deeds> Belongings::deeds(const std::string& user_id) const {
  std::map<std::string, dream::Deeds> by_map;
  for (const Json& json : stage_.journal.read(kDeeds, user_id))
    by_map[std::string(json.key())] = {read_counts(json["completed"]), read_counts(json["sharedMeals"])};
  return by_map;
}

void Belongings::set_deeds(const std::string& user_id, const std::string& map_id, const dream::Deeds& done) {
  auto by_map = deeds(user_id);
  done == dream::Deeds{} ? void(by_map.erase(map_id)) : void(by_map[map_id] = done);
  JsonWriter out;
  out.begin_object();
  for (const auto& [id, there] : by_map) {
    write_counts(out.key(id).begin_object().key("completed"), there.tasks);
    write_counts(out.key("sharedMeals"), there.shared_meals).end_object();
  }
  save(kDeeds, user_id, by_map.empty() ? "" : out.end_object().take());
}

void Belongings::erase(const std::string& user_id) {
  for (const std::string_view kind : kKinds) stage_.journal.erase(kind, user_id);
}

void Belongings::load(const LoadResident& command) {
  for (const Record& record : command.records) {
    if (std::ranges::count(kKinds, record.kind) > 0) stage_.journal.load(record);
  }
}

void Belongings::unload(const std::string& user_id) {
  for (const std::string_view kind : kKinds) stage_.journal.unload(kind, user_id);
}

Record Belongings::without_map(Record record, const Town& town, MapId map) {
  const bool is_deeds = record.kind == kDeeds;
  const auto is_of_the_map = [&](const Json& part) {
    const auto npc = town.npc_ids.find(part.text());
    return is_deeds ? part.key() == town.graph.map(map).id
                    : npc && town.npc(*npc).is_placed() && town.npc(*npc).script->map == map;
  };
  JsonWriter out;
  is_deeds ? out.begin_object() : out.begin_array();
  bool is_empty = true;
  for (const Json& part : Json::parse(record.value).value_or(Json())) {
    if (is_of_the_map(part)) continue;
    (is_deeds ? out.key(part.key()) : out).raw(part.dump());
    is_empty = false;
  }
  record.value = is_empty ? "" : (is_deeds ? out.end_object() : out.end_array()).take();
  return record;
}

void Belongings::forget(MapId map) {
  for (const std::string_view kind : {kDeeds, kFamiliar}) {
    for (const std::string& user_id : stage_.journal.keys(kind))
      stage_.journal.save(without_map(*stage_.journal.find(kind, user_id), stage_.town, map));
  }
}

void Belongings::save(std::string_view kind, const std::string& user_id, std::string json) {
  stage_.journal.save({std::string(kind), user_id, std::move(json), user_id});
}

}  // namespace world_npc::executor
