#include <algorithm>
#include <map>

#include "base/json.h"
#include "storage/sqlite/tables.h"

namespace world_npc::storage::sqlite {

bool SqliteTables::drop_part(const Forgetting& part) {
  const WorldTime since = part.since.value_or(INT64_MIN);
  std::vector<std::int64_t> rows;
  for (Rows pairs =
           database_.query("SELECT id FROM pairs WHERE user_id = ?1 AND ?2 IN ('', npc_id)", part.user_id, part.npc_id);
       pairs.next();)
    rows.push_back(pairs.integer(0));
  std::int64_t dropped = 0;
  for (const std::int64_t row : rows) {
    // One whose turns are all gone may still be in a summary.
    dropped += database_.run(
        "DELETE FROM summaries WHERE pair = ?1 AND through > ifnull((SELECT max(number) FROM turns WHERE pair = ?1 AND "
        "private = summaries.private AND at < ?2), 0) AND NOT EXISTS (SELECT 1 FROM turns WHERE pair = ?1 AND number > "
        "through AND at < ?2)",
        row, since);
    const std::int64_t turns = database_.run("DELETE FROM turns WHERE pair = ? AND at >= ?", row, since);
    count_turns(part.user_id, -turns);
    dropped += turns;
    database_.run(
        "DELETE FROM pairs WHERE id = ?1 AND NOT EXISTS (SELECT 1 FROM turns WHERE pair = ?1) AND "
        "NOT EXISTS (SELECT 1 FROM summaries WHERE pair = ?1)",
        row);
  }
  database_.run("DELETE FROM holders WHERE user_id = ? AND turns = 0", part.user_id);
  database_.run(
      "UPDATE receipts SET answer = '', sum = checksum(owner, request_id, scope, sender, fingerprint, '', kept_until) "
      "WHERE owner = ?1 AND scope IN ('talk', 'pick') AND CASE WHEN json_valid(answer) THEN ?2 IN ('', "
      "json_extract(answer, '$.npcId')) AND json_extract(answer, '$.at') >= ?3 END",
      part.user_id, part.npc_id, since);
  return dropped > 0;
}

// A running world forgets its own.
void SqliteTables::drop_notes(const Forgetting& part) {
  for (const Record& record : records_of(part.user_id)) put_record(without_notes_of(record, part));
}

void SqliteTables::repeat_forgetting(SqliteTables& later) {
  const std::vector<Record> done = records_of(kForgottenOwner);
  std::map<std::string, std::string> by_hash;
  for (Rows rows = database_.query("SELECT user_id, checksum(user_id) FROM (SELECT user_id FROM pairs UNION SELECT "
                                   "owner FROM records WHERE kind = 'notes' UNION SELECT owner FROM save_parts)");
       rows.next();)
    by_hash[std::to_string(rows.integer(1))] = rows.text(0);
  for (const Record& record : later.records_of(kForgottenOwner)) {
    if (std::ranges::binary_search(done, record.key, {}, &Record::key)) continue;
    put_record(record);
    const Json json = Json::parse(record.value).value_or(Json());
    const auto resident = by_hash.find(json["resident"].string());
    if (resident == by_hash.end()) continue;
    const Forgetting part = forgetting_in(json, resident->second);
    drop_part(part);
    drop_notes(part);
    forget_in_saves(part);
  }
}

void SqliteTables::drop_talk(std::string_view user_id) {
  while (const std::int64_t row = database_.integer("SELECT id FROM pairs WHERE user_id = ? LIMIT 1", user_id)) {
    count_turns(user_id, -database_.run("DELETE FROM turns WHERE pair = ?", row));
    database_.run("DELETE FROM summaries WHERE pair = ?", row);
    database_.run("DELETE FROM pairs WHERE id = ?", row);
  }
  database_.run("DELETE FROM holders WHERE user_id = ?", user_id);
  database_.run("DELETE FROM records WHERE owner = ? AND +kind = 'notes'", user_id);
  // The others stay, or erasing their talk would let a backend's retry pay a resident twice.
  database_.run("DELETE FROM receipts WHERE owner = ? AND +kept_until = 0", user_id);
  database_.run(
      "UPDATE receipts SET answer = '', sum = checksum(owner, request_id, scope, sender, fingerprint, '', kept_until) "
      "WHERE owner = ? AND scope = 'talk'",
      user_id);
}

void SqliteTables::drop_what_is_owned(std::string_view user_id) {
  for (const std::string table : {"receipts", "records", "events", "save_parts"})
    database_.run("DELETE FROM " + table + " WHERE owner = ?", user_id);
}

void SqliteTables::put_erasure(const Erasure& erasure) {
  database_.run("REPLACE INTO erasures VALUES(?1, ?2, ?3, checksum(?1, ?2, ?3))", erasure.resident, erasure.is_whole,
                erasure.stamp);
}

std::vector<Erasure> SqliteTables::erasures() {
  std::vector<Erasure> all;
  for (Rows rows = database_.query("SELECT resident, whole, stamp FROM erasures"); rows.next();)
    all.push_back({rows.integer(0), rows.integer(1) != 0, rows.integer(2)});
  return all;
}

std::int64_t SqliteTables::repeat_erasures(const std::vector<Erasure>& later) {
  std::map<std::int64_t, bool> is_whole;
  for (const Erasure& each : later) {
    if (database_.integer("SELECT stamp FROM erasures WHERE resident = ? AND whole = ?", each.resident,
                          each.is_whole) != each.stamp)
      is_whole[each.resident] |= each.is_whole;
  }
  std::vector<std::pair<std::string, bool>> residents;
  for (Rows rows = database_.query(
           "SELECT user_id, checksum(user_id) FROM (SELECT user_id FROM pairs UNION SELECT owner FROM records "
           "UNION SELECT owner FROM receipts UNION SELECT owner FROM events UNION SELECT owner FROM save_parts)");
       rows.next();) {
    if (is_whole.contains(rows.integer(1))) residents.emplace_back(rows.text(0), is_whole[rows.integer(1)]);
  }
  for (const auto& [user_id, wholly] : residents) wholly ? erase_whole(user_id) : erase_talk(user_id);
  // A later restore of an earlier copy needs them all.
  for (const Erasure& each : later) put_erasure(each);
  return std::ssize(residents);
}

}  // namespace world_npc::storage::sqlite
