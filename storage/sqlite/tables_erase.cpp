#include <map>

#include "storage/sqlite/tables.h"

namespace world_npc::storage::sqlite {

void SqliteTables::drop_talk(std::string_view user_id) {
  while (const std::int64_t row = database_.integer("SELECT id FROM pairs WHERE user_id = ? LIMIT 1", user_id)) {
    count_turns(user_id, -database_.run("DELETE FROM turns WHERE pair = ?", row));
    database_.run("DELETE FROM summaries WHERE pair = ?", row);
    database_.run("DELETE FROM pairs WHERE id = ?", row);
  }
  database_.run("DELETE FROM holders WHERE user_id = ?", user_id);
  // The others stay, or erasing their talk would let a backend's retry pay a resident twice.
  database_.run("DELETE FROM receipts WHERE owner = ? AND +kept_until = 0", user_id);
  database_.run(
      "UPDATE receipts SET answer = '', sum = checksum(owner, request_id, scope, sender, fingerprint, '', kept_until) "
      "WHERE owner = ? AND scope = 'talk'",
      user_id);
}

void SqliteTables::note_erasure(std::string_view user_id, bool is_whole) {
  const std::int64_t stamp = database_.integer("SELECT random()");
  database_.run("REPLACE INTO erasures VALUES(checksum(?1), ?2, ?3, checksum(checksum(?1), ?2, ?3))", user_id, is_whole,
                stamp);
}

void SqliteTables::erase_talk(std::string_view user_id) {
  drop_talk(user_id);
  note_erasure(user_id, false);
}

void SqliteTables::erase_whole(std::string_view user_id) {
  drop_talk(user_id);
  database_.run("DELETE FROM receipts WHERE owner = ?", user_id);
  database_.run("DELETE FROM records WHERE owner = ?", user_id);
  database_.run("DELETE FROM events WHERE owner = ?", user_id);
  note_erasure(user_id, true);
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
           "UNION SELECT owner FROM receipts UNION SELECT owner FROM events)");
       rows.next();) {
    if (is_whole.contains(rows.integer(1))) residents.emplace_back(rows.text(0), is_whole[rows.integer(1)]);
  }
  for (const auto& [user_id, wholly] : residents) wholly ? erase_whole(user_id) : erase_talk(user_id);
  // A later restore of an earlier copy needs them all.
  for (const Erasure& each : later)
    database_.run("REPLACE INTO erasures VALUES(?1, ?2, ?3, checksum(?1, ?2, ?3))", each.resident, each.is_whole,
                  each.stamp);
  return std::ssize(residents);
}

}  // namespace world_npc::storage::sqlite
