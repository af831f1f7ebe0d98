#include "memory/tables.h"

#include <algorithm>

#include <fmt/format.h>

#include "memory/database.h"
#include "memory/schema.h"
#include "memory/turn_index.h"

namespace world_npc::memory {
namespace {

constexpr std::int64_t kExpiredDropsPerWrite = 16;
constexpr std::int64_t kRowsInAPatrol = 200;  // Of each table.

Record read_record(const Rows& rows) { return {rows.text(0), rows.text(1), rows.text(2), rows.text(3)}; }

std::vector<KeptEvent> read_events(Rows rows) {
  std::vector<KeptEvent> events;
  while (rows.next())
    events.push_back({static_cast<std::uint64_t>(rows.integer(0)), rows.text(1), rows.text(2), rows.text(3)});
  return events;
}

}  // namespace

Tables::Tables(Database& database, Limits limits)
    : database_(database), limits_(limits), indexes_(std::make_unique<IndexCache>(limits.indexed_turns)) {}

Tables::~Tables() = default;

void Tables::forget_indexes() { indexes_->clear(); }

void Tables::put_record(const Record& record) {
  if (record.value.empty()) {
    database_.run("DELETE FROM records WHERE kind = ? AND key = ?", record.kind, record.key);
    return;
  }
  database_.run(
      "INSERT INTO records VALUES(?1, ?2, ?3, ?4, checksum(?1, ?2, ?3, ?4)) "
      "ON CONFLICT(kind, key) DO UPDATE SET value = ?3, owner = ?4, sum = excluded.sum",
      record.kind, record.key, record.value, record.owner);
}

// A damaged byte in the index would hide a record, and a resident would seem new. The search then ends beside that
// entry, so the one on each side is compared with its row too.
std::vector<Record> Tables::records_of(std::string_view owner) {
  const auto entries = [&](std::string_view range) {
    return database_.query(fmt::format("SELECT rowid, owner, (SELECT owner FROM records WHERE rowid = entry.rowid) "
                                       "FROM records AS entry WHERE {}",
                                       range),
                           owner);
  };
  const auto next_is_theirs = [&](Rows& entry) {
    if (!entry.next()) return false;
    if (entry.text(1) != entry.text(2)) throw DatabaseDamaged("the owner of a record is not as it was written");
    return entry.text(1) == owner;
  };
  Rows before = entries("owner < ? ORDER BY owner DESC");
  next_is_theirs(before);
  std::vector<Record> records;
  for (Rows entry = entries("owner >= ? ORDER BY owner"); next_is_theirs(entry);) {
    Rows row = database_.query("SELECT kind, key, value, owner FROM sound_records WHERE row = ?", entry.integer(0));
    if (row.next()) records.push_back(read_record(row));
  }
  std::ranges::sort(records, {}, [](const Record& record) { return std::tie(record.kind, record.key); });
  return records;
}

std::vector<Record> Tables::records_of_kind(std::string_view kind) {
  std::vector<Record> records;
  Rows rows = database_.query("SELECT kind, key, value, owner FROM sound_records WHERE kind = ? ORDER BY key", kind);
  while (rows.next()) records.push_back(read_record(rows));
  return records;
}

std::int64_t Tables::opened_utc_ms() { return database_.integer("SELECT opened_at FROM world"); }
void Tables::set_opened(std::int64_t utc_ms) { database_.run("UPDATE world SET opened_at = ?", utc_ms); }

void Tables::put_spending(const Spending& spending) {
  database_.run("REPLACE INTO spending VALUES(?1, ?2, ?3, checksum(?1, ?2, ?3))", spending.utc_day, spending.key,
                spending.tokens);
  database_.run("DELETE FROM spending WHERE utc_day <= ?", spending.utc_day - kSpendingDays);
}

std::vector<Spending> Tables::all_spending() {
  std::vector<Spending> all;
  Rows rows = database_.query("SELECT utc_day, key, tokens FROM sound_spending ORDER BY utc_day, key");
  while (rows.next()) all.push_back({rows.integer(0), rows.text(1), rows.integer(2)});
  return all;
}

void Tables::put_receipt(const Receipt& r, std::int64_t utc_ms) {
  database_.run("INSERT INTO receipts VALUES(NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, checksum(?1, ?2, ?3, ?4, ?5, ?6, ?7))",
                r.owner, r.request_id, r.scope, r.sender, r.fingerprint, r.answer, r.kept_until_utc_ms);
  database_.run("DELETE FROM receipts WHERE kept_until = 0 AND id <= ?", database_.last_row_id() - limits_.receipts);
  database_.run("DELETE FROM receipts WHERE id IN (SELECT id FROM receipts WHERE kept_until BETWEEN 1 AND ? LIMIT ?)",
                utc_ms, kExpiredDropsPerWrite);
}

std::vector<Receipt> Tables::find_receipts(std::string_view owner, std::string_view request_id, std::int64_t utc_ms) {
  std::vector<Receipt> found;
  Rows rows = database_.query(
      "SELECT scope, sender, fingerprint, answer, kept_until FROM sound_receipts WHERE owner = ? AND request_id = ?",
      owner, request_id);
  while (rows.next()) {
    if (rows.integer(4) != 0 && rows.integer(4) <= utc_ms) continue;
    found.push_back({std::string(owner), std::string(request_id), rows.text(0), rows.text(1), rows.integer(2),
                     rows.text(3), rows.integer(4)});
  }
  return found;
}

void Tables::put_event(const KeptEvent& event, std::int64_t utc_ms) {
  database_.run("REPLACE INTO events VALUES(?1, ?2, ?3, ?4, ?5, checksum(?1, ?2, ?3, ?4, ?5))",
                static_cast<std::int64_t>(event.seq), event.owner, event.map_id, utc_ms, event.json);
  for (std::int64_t left = kExpiredDropsPerWrite; left > 0; --left) {
    const std::int64_t expired =
        database_.integer("SELECT iif(stored_at < ?, seq, 0) FROM events ORDER BY seq LIMIT 1", utc_ms - kKeptMs);
    if (expired == 0) return;
    database_.run("DELETE FROM events WHERE seq = ?", expired);
    database_.run("UPDATE world SET events_dropped_through = ?", expired);
  }
}

KeptEvents Tables::events_after(std::uint64_t seq, std::string_view map_id, std::size_t limit, std::int64_t utc_ms) {
  const auto after = static_cast<std::int64_t>(seq);
  const std::int64_t oldest = utc_ms - kKeptMs;
  return {
      read_events(
          database_.query("SELECT seq, owner, map_id, json FROM sound_events WHERE seq > ?1 AND stored_at >= ?2 "
                          "AND ?3 IN ('', map_id) ORDER BY seq LIMIT ?4",
                          after, oldest, map_id, static_cast<std::int64_t>(limit))),
      database_.integer("SELECT events_dropped_through > ?1 OR "
                        "ifnull((SELECT stored_at < ?2 FROM events WHERE seq > ?1 ORDER BY seq LIMIT 1), 0) FROM world",
                        after, oldest) != 0};
}

std::vector<KeptEvent> Tables::events_of(std::string_view owner) {
  return read_events(
      database_.query("SELECT seq, owner, map_id, json FROM sound_events WHERE owner = ? ORDER BY seq", owner));
}

void Tables::patrol() {
  patrolled_rows_.resize(summed_tables().size(), -1);
  for (std::size_t i = 0; i < patrolled_rows_.size(); ++i) {
    const std::string_view table = summed_tables()[i].name;
    std::int64_t& row = patrolled_rows_[i];
    // A run starts anywhere, so that a service which restarts often still covers a large table.
    if (row < 0) row = database_.integer(fmt::format("SELECT abs(random() % max(rowid)) FROM {}", table));
    row = database_.integer(fmt::format("SELECT iif(count(*) = ?2, max(row), 0) "
                                        "FROM (SELECT row FROM sound_{} WHERE row > ?1 ORDER BY row LIMIT ?2)",
                                        table),
                            row, kRowsInAPatrol);
  }
}

}  // namespace world_npc::memory
