// Saves, and the whole world that they are taken from and put back into.

#include "storage/sqlite/tables.h"

namespace world_npc::storage::sqlite {
namespace {

const std::string kIsSaved = " WHERE instr(owner, char(10)) = 0";

SaveInfo info_in(const Rows& row) { return {row.text(0), row.text(1), {row.integer(2)}, row.integer(3)}; }

}  // namespace

std::vector<SavePart> SqliteTables::read_world() {
  std::vector<SavePart> parts;
  Rows owners = database_.query(
      "SELECT owner FROM (SELECT '' AS owner UNION SELECT owner FROM records UNION SELECT user_id FROM pairs "
      "UNION SELECT owner FROM receipts WHERE kept_until > 0)" +
      kIsSaved + " ORDER BY owner");
  while (owners.next()) {
    const std::string owner = owners.text(0);
    SavePart& part = parts.emplace_back(SavePart{owner, records_of(owner), saved_talks_of(owner)});
    Rows rows = database_.query(
        "SELECT request_id, scope, sender, fingerprint, answer, kept_until FROM receipts "
        "WHERE owner = ? AND +kept_until > 0 ORDER BY id",
        owner);
    while (rows.next())
      part.receipts.push_back(
          {owner, rows.text(0), rows.text(1), rows.text(2), rows.integer(3), rows.text(4), rows.integer(5)});
  }
  return parts;
}

// Each row's other fields take about 100 bytes of a file.
std::int64_t SqliteTables::world_bytes() {
  return database_.integer(
      "SELECT total(length(CAST(text AS BLOB)) + 100) FROM (SELECT text FROM turns UNION ALL SELECT text FROM "
      "summaries "
      "UNION ALL SELECT answer FROM receipts WHERE kept_until > 0 UNION ALL SELECT value FROM records" +
      kIsSaved + ")");
}

void SqliteTables::replace_world(const std::vector<SavePart>& parts) {
  for (const char* table : {"turns", "summaries", "pairs", "holders"})
    database_.run(std::string("DELETE FROM ") + table);
  for (const char* table : {"records", "receipts"}) database_.run(std::string("DELETE FROM ") + table + kIsSaved);
  database_.run("UPDATE world SET turn_count = 0");
  for (const SavePart& part : parts) {
    for (const Record& record : part.records) put_record(record);
    for (const SavedTalk& talk : part.talks) put_talk(part.owner, talk);
    for (const Receipt& receipt : part.receipts) add_receipt(receipt);
  }
}

std::vector<SaveInfo> SqliteTables::saves() {
  std::vector<SaveInfo> all;
  for (Rows rows = database_.query("SELECT name, town_id, reading, saved_at FROM saves ORDER BY name"); rows.next();)
    all.push_back(info_in(rows));
  return all;
}

std::optional<Save> SqliteTables::read_save(std::string_view name) {
  Rows found = database_.query("SELECT name, town_id, reading, saved_at FROM saves WHERE name = ?", name);
  if (!found.next()) return std::nullopt;
  Save save{info_in(found), {}, erasure_stamps()};
  for (Rows rows = database_.query("SELECT json FROM save_parts WHERE name = ? ORDER BY owner", name); rows.next();)
    save.parts.push_back(part_in(rows.text(0)));
  return save;
}

void SqliteTables::put_part(std::string_view name, const SavePart& part) {
  database_.run("REPLACE INTO save_parts VALUES(?1, ?2, ?3, checksum(?1, ?2, ?3))", name, part.owner, to_json(part));
}

void SqliteTables::put_save(const SaveInfo& info, const std::vector<SavePart>& parts) {
  drop_save(info.name);
  database_.run("INSERT INTO saves VALUES(?1, ?2, ?3, ?4, checksum(?1, ?2, ?3, ?4))", info.name, info.town_id,
                info.reading.ms, info.saved_utc_ms);
  for (const SavePart& part : parts) put_part(info.name, part);
}

void SqliteTables::drop_save(std::string_view name) {
  database_.run("DELETE FROM saves WHERE name = ?", name);
  database_.run("DELETE FROM save_parts WHERE name = ?", name);
}

std::map<std::string, SavePart> SqliteTables::saved_parts_of(std::string_view user_id) {
  std::map<std::string, SavePart> parts;
  for (Rows rows = database_.query("SELECT name, json FROM save_parts WHERE owner = ?", user_id); rows.next();)
    parts[rows.text(0)] = part_in(rows.text(1));
  return parts;
}

}  // namespace world_npc::storage::sqlite
