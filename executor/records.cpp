#include "executor/records.h"

#include <algorithm>

#include "base/json.h"
#include "base/json_writer.h"

namespace world_npc::executor {

bool is_in_the_ledger(const Record& record) {
  constexpr std::array kKinds{kind::kDamage, kind::kEconomy, kind::kTask, kind::kAccount, kind::kDeeds, kind::kPromise};
  return std::ranges::count(kKinds, record.kind) > 0;
}

Record after_start_over(Record record, const Town& town, MapId map) {
  const bool is_deeds = record.kind == kind::kDeeds;
  const auto is_of_the_map = [&](const Json& part) {
    const auto npc = town.npc_ids.find(part.text());
    return is_deeds ? part.key() == town.graph.map(map).id
                    : npc && town.npc(*npc).is_placed() && town.npc(*npc).authored->map == map;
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

std::vector<NpcEdit> npc_edits_in(std::span<const Record> records) {
  std::multimap<std::int64_t, NpcEdit> by_order;
  for (const Record& record : records) {
    if (record.kind != kind::kNpcEdit) continue;
    const Json json = Json::parse(record.value).value_or(Json());
    // It would have another id than the record is found by.
    if (json["npc"].exists() && json["npc"]["id"].text() != record.key) continue;
    by_order.emplace(json["order"].integer(), NpcEdit{record.key, json["npc"].dump()});
  }
  std::vector<NpcEdit> edits;
  for (auto& entry : by_order) edits.push_back(std::move(entry.second));
  return edits;
}

std::optional<SavedClock> SavedClock::find_in(std::span<const Record> records) {
  const auto record = std::ranges::find(records, kind::kClock, &Record::kind);
  if (record == records.end()) return std::nullopt;
  const Json json = Json::parse(record->value).value_or(Json());
  SavedClock clock{json["now"].integer(), static_cast<std::uint64_t>(json["seqCeiling"].integer())};
  if (json["gameReading"].exists()) clock.game_reading = {json["gameReading"].integer()};
  clock.paused = json["paused"].boolean();
  clock.frozen = json["frozen"].boolean();
  return clock;
}

Record SavedClock::to_record() const {
  JsonWriter out;
  out.begin_object().field("now", now).field("seqCeiling", seq_ceiling);
  if (game_reading) out.field("gameReading", game_reading->ms).field("paused", paused);
  if (frozen) out.field("frozen", true);
  return {std::string(kind::kClock), std::string(kWorldKey), out.end_object().take()};
}

}  // namespace world_npc::executor
