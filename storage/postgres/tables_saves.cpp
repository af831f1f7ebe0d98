// Saves, and the whole world that they are taken from and put back into.

#include "storage/postgres/tables.h"

namespace world_npc::storage::postgres {
namespace {

const std::string kIsSaved = " position('\\x0a'::bytea IN owner) = 0";
const std::string kSelectSaves = "SELECT name, town_id, reading, saved_at FROM world_npc.saves WHERE state = $1 ";

SaveInfo info_in(const Rows& row) { return {row.text(0), row.text(1), {row.integer(2)}, row.integer(3)}; }

}  // namespace

std::vector<SavePart> PostgresTables::read_world() {
  std::map<std::string, SavePart> by_owner{{"", {}}};
  Rows records = query("SELECT kind, key, value, owner FROM world_npc.records WHERE state = $1 AND" + kIsSaved +
                       " ORDER BY kind, key");
  while (records.next())
    by_owner[records.text(3)].records.push_back({records.text(0), records.text(1), records.text(2), records.text(3)});
  Rows receipts = query(
      "SELECT owner, request_id, scope, sender, fingerprint, answer, kept_until "
      "FROM world_npc.receipts WHERE state = $1 AND kept_until > 0 AND" +
      kIsSaved + " ORDER BY id");
  while (receipts.next()) {
    by_owner[receipts.text(0)].receipts.push_back({receipts.text(0), receipts.text(1), receipts.text(2),
                                                   receipts.text(3), receipts.integer(4), receipts.text(5),
                                                   receipts.integer(6)});
  }
  for (Rows users = query("SELECT DISTINCT user_id FROM world_npc.pairs WHERE state = $1"); users.next();)
    by_owner[users.text(0)].talks = saved_talks_of(users.text(0));
  std::vector<SavePart> parts;
  parts.reserve(by_owner.size());
  for (auto& [owner, part] : by_owner) parts.emplace_back(std::move(part)).owner = owner;
  return parts;
}

// Each row's other fields take about 100 bytes of a file.
std::int64_t PostgresTables::world_bytes() {
  return integer(
      "SELECT sum(length(text) + 100) FROM (SELECT text FROM world_npc.turns WHERE state = $1 "
      "UNION ALL SELECT text FROM world_npc.summaries WHERE state = $1 "
      "UNION ALL SELECT answer FROM world_npc.receipts WHERE state = $1 AND kept_until > 0 "
      "UNION ALL SELECT value FROM world_npc.records WHERE state = $1 AND" +
      kIsSaved + ") AS texts");
}

void PostgresTables::replace_world(const std::vector<SavePart>& parts) {
  for (const std::string table : {"turns", "summaries", "pairs", "holders"})
    send("DELETE FROM world_npc." + table + " WHERE state = $1");
  for (const std::string table : {"records", "receipts"})
    send(("DELETE FROM world_npc." + table + " WHERE state = $1 AND").append(kIsSaved));
  connection_.wait();
  counters_.turns = 0;
  for (const SavePart& part : parts) {
    for (const Record& record : part.records) put_record(record);
    for (const SavedTalk& talk : part.talks) put_talk(part.owner, talk);
    for (const Receipt& receipt : part.receipts) add_receipt(receipt);
  }
}

std::vector<SaveInfo> PostgresTables::saves() {
  std::vector<SaveInfo> all;
  for (Rows rows = query(kSelectSaves + "ORDER BY name"); rows.next();) all.push_back(info_in(rows));
  return all;
}

std::optional<Save> PostgresTables::read_save(std::string_view name) {
  Rows found = query(kSelectSaves + "AND name = $2", name);
  if (!found.next()) return std::nullopt;
  Save save{info_in(found), {}, erasure_stamps()};
  Rows rows = query("SELECT json FROM world_npc.save_parts WHERE state = $1 AND name = $2 ORDER BY owner", name);
  while (rows.next()) save.parts.push_back(part_in(rows.text(0)));
  return save;
}

void PostgresTables::put_part(std::string_view name, const SavePart& part) {
  send(
      "INSERT INTO world_npc.save_parts VALUES($1, $2, $3, $4) ON CONFLICT(state, name, owner) DO UPDATE SET json = $4",
      name, part.owner, to_json(part));
}

void PostgresTables::put_save(const SaveInfo& info, const std::vector<SavePart>& parts) {
  drop_save(info.name);
  send("INSERT INTO world_npc.saves VALUES($1, $2, $3, $4, $5)", info.name, info.town_id, info.reading.ms,
       info.saved_utc_ms);
  for (const SavePart& part : parts) put_part(info.name, part);
}

void PostgresTables::drop_save(std::string_view name) {
  send("DELETE FROM world_npc.saves WHERE state = $1 AND name = $2", name);
  send("DELETE FROM world_npc.save_parts WHERE state = $1 AND name = $2", name);
}

std::map<std::string, SavePart> PostgresTables::saved_parts_of(std::string_view user_id) {
  std::map<std::string, SavePart> parts;
  Rows rows = query("SELECT name, json FROM world_npc.save_parts WHERE state = $1 AND owner = $2", user_id);
  while (rows.next()) parts[rows.text(0)] = part_in(rows.text(1));
  return parts;
}

}  // namespace world_npc::storage::postgres
