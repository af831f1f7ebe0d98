#include "storage/sqlite/tables.h"

#include "storage/read_rows.h"

namespace world_npc::storage::sqlite {
namespace {

constexpr std::int64_t kExpiredDropsPerWrite = 16;

}  // namespace

void SqliteTables::put_record(const Record& record) {
  if (record.value.empty()) {
    database_.run("DELETE FROM records WHERE kind = ? AND key = ?", record.kind, record.key);
    return;
  }
  database_.run(
      "INSERT INTO records VALUES(?1, ?2, ?3, ?4, checksum(?1, ?2, ?3, ?4)) "
      "ON CONFLICT(kind, key) DO UPDATE SET value = ?3, owner = ?4, sum = excluded.sum",
      record.kind, record.key, record.value, record.owner);
}

std::vector<Record> SqliteTables::records_of(std::string_view owner) {
  return read_records(
      database_.query("SELECT kind, key, value, owner FROM records WHERE owner = ? ORDER BY +kind, key", owner));
}

std::vector<Record> SqliteTables::records_of_kind(std::string_view kind) {
  return read_records(database_.query("SELECT kind, key, value, owner FROM records WHERE kind = ? ORDER BY key", kind));
}

std::optional<Record> SqliteTables::find_record(std::string_view kind, std::string_view key) {
  std::vector<Record> found = read_records(
      database_.query("SELECT kind, key, value, owner FROM records WHERE kind = ? AND key = ?", kind, key));
  return found.empty() ? std::nullopt : std::optional(std::move(found[0]));
}

std::vector<Record> SqliteTables::records_after(std::string_view kind, std::string_view key, std::size_t limit) {
  return read_records(
      database_.query("SELECT kind, key, value, owner FROM records WHERE kind = ? AND key > ? ORDER BY key LIMIT ?",
                      kind, key, static_cast<std::int64_t>(limit)));
}

std::int64_t SqliteTables::opened_utc_ms() { return database_.integer("SELECT opened_at FROM world"); }
void SqliteTables::set_opened(std::int64_t utc_ms) { database_.run("UPDATE world SET opened_at = ?", utc_ms); }

void SqliteTables::put_spending(const Spending& spending) {
  database_.run("REPLACE INTO spending VALUES(?1, ?2, ?3, checksum(?1, ?2, ?3))", spending.utc_day, spending.key,
                spending.tokens);
  database_.run("DELETE FROM spending WHERE utc_day <= ?", spending.utc_day - kSpendingDays);
}

std::vector<Spending> SqliteTables::all_spending() {
  std::vector<Spending> all;
  Rows rows = database_.query("SELECT utc_day, key, tokens FROM spending ORDER BY utc_day, key");
  while (rows.next()) all.push_back({rows.integer(0), rows.text(1), rows.integer(2)});
  return all;
}

std::int64_t SqliteTables::spent(std::int64_t utc_day, std::string_view key) {
  return database_.integer("SELECT tokens FROM spending WHERE utc_day = ? AND key = ?", utc_day, key);
}

// A file has one process.
std::vector<Spending> SqliteTables::spending_elsewhere(std::int64_t /*utc_day*/, std::string_view /*first_key*/,
                                                       std::string_view /*last_key*/) {
  return {};
}

void SqliteTables::add_receipt(const Receipt& r) {
  database_.run("INSERT INTO receipts VALUES(NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, checksum(?1, ?2, ?3, ?4, ?5, ?6, ?7))",
                r.owner, r.request_id, r.scope, r.sender, r.fingerprint, r.answer, r.kept_until_utc_ms);
}

void SqliteTables::put_receipt(const Receipt& receipt, std::int64_t most, std::int64_t now_utc_ms) {
  add_receipt(receipt);
  database_.run("DELETE FROM receipts WHERE kept_until = 0 AND id <= ?", database_.last_row_id() - most);
  database_.run("DELETE FROM receipts WHERE id IN (SELECT id FROM receipts WHERE kept_until BETWEEN 1 AND ? LIMIT ?)",
                now_utc_ms, kExpiredDropsPerWrite);
}

std::vector<Receipt> SqliteTables::find_receipts(std::string_view owner, std::string_view request_id,
                                                 std::int64_t now_utc_ms) {
  std::vector<Receipt> found;
  Rows rows = database_.query(
      "SELECT scope, sender, fingerprint, answer, kept_until FROM receipts WHERE owner = ? AND request_id = ?", owner,
      request_id);
  while (rows.next()) {
    if (rows.integer(4) != 0 && rows.integer(4) <= now_utc_ms) continue;
    found.push_back({std::string(owner), std::string(request_id), rows.text(0), rows.text(1), rows.integer(2),
                     rows.text(3), rows.integer(4)});
  }
  return found;
}

void SqliteTables::put_event(const KeptEvent& event, std::int64_t now_utc_ms, std::int64_t since_utc_ms) {
  database_.run("REPLACE INTO events VALUES(?1, ?2, ?3, ?4, ?5, checksum(?1, ?2, ?3, ?4, ?5))",
                static_cast<std::int64_t>(event.seq), event.owner, event.map_id, now_utc_ms, event.json);
  for (std::int64_t left = kExpiredDropsPerWrite; left > 0; --left) {
    const std::int64_t expired =
        database_.integer("SELECT iif(stored_at < ?, seq, 0) FROM events ORDER BY seq LIMIT 1", since_utc_ms);
    if (expired == 0) return;
    database_.run("DELETE FROM events WHERE seq = ?", expired);
    database_.run("UPDATE world SET events_dropped_through = ?", expired);
  }
}

KeptEvents SqliteTables::events_after(std::uint64_t seq, std::string_view map_id, std::size_t limit,
                                      std::int64_t since_utc_ms) {
  const auto after = static_cast<std::int64_t>(seq);
  return {
      read_events(database_.query("SELECT seq, owner, map_id, json FROM events WHERE seq > ?1 AND stored_at >= ?2 "
                                  "AND ?3 IN ('', map_id) ORDER BY seq LIMIT ?4",
                                  after, since_utc_ms, map_id, static_cast<std::int64_t>(limit))),
      database_.integer("SELECT events_dropped_through > ?1 OR "
                        "ifnull((SELECT stored_at < ?2 FROM events WHERE seq > ?1 ORDER BY seq LIMIT 1), 0) FROM world",
                        after, since_utc_ms) != 0};
}

std::vector<KeptEvent> SqliteTables::events_of(std::string_view owner) {
  return read_events(
      database_.query("SELECT seq, owner, map_id, json FROM events WHERE owner = ? ORDER BY seq", owner));
}

}  // namespace world_npc::storage::sqlite
