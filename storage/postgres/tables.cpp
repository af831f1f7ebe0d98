// Records, spending, receipts and kept events.

#include "storage/postgres/tables.h"

#include <utility>

#include "storage/read_rows.h"

namespace world_npc::storage::postgres {
namespace {

constexpr std::int64_t kExpiredDropsPerCommit = 1024;

const std::string kSelectRecords = "SELECT kind, key, value, owner FROM world_npc.records WHERE state = $1 AND ";
const std::string kSelectEvents = "SELECT seq, owner, map_id, json FROM world_npc.events WHERE state = $1 AND ";

std::vector<Spending> read_spending(Rows rows) {
  std::vector<Spending> all;
  while (rows.next()) all.push_back({rows.integer(0), rows.text(1), rows.integer(2)});
  return all;
}

}  // namespace

void PostgresTables::put_record(const Record& record) {
  if (record.value.empty())
    return send("DELETE FROM world_npc.records WHERE state = $1 AND kind = $2 AND key = $3", record.kind, record.key);
  send(
      "INSERT INTO world_npc.records VALUES($1, $2, $3, $4, $5) "
      "ON CONFLICT(state, kind, key) DO UPDATE SET value = $4, owner = $5",
      record.kind, record.key, record.value, record.owner);
}

std::vector<Record> PostgresTables::records_of(std::string_view owner) {
  return read_records(query(kSelectRecords + "owner = $2 ORDER BY kind || '', key", owner));
}

std::vector<Record> PostgresTables::records_of_kind(std::string_view kind) {
  return read_records(query(kSelectRecords + "kind = $2 ORDER BY key", kind));
}

std::optional<Record> PostgresTables::find_record(std::string_view kind, std::string_view key) {
  std::vector<Record> found = read_records(query(kSelectRecords + "kind = $2 AND key = $3", kind, key));
  return found.empty() ? std::nullopt : std::optional(std::move(found[0]));
}

std::vector<Record> PostgresTables::records_after(std::string_view kind, std::string_view key, std::size_t limit) {
  return read_records(query(kSelectRecords + "kind = $2 AND key > $3 ORDER BY key LIMIT $4", kind, key, limit));
}

std::int64_t PostgresTables::opened_utc_ms() { return integer("SELECT opened_at FROM world_npc.states WHERE id = $1"); }

void PostgresTables::set_opened(std::int64_t utc_ms) {
  send("UPDATE world_npc.states SET opened_at = $2 WHERE id = $1", utc_ms);
}

void PostgresTables::put_spending(const Spending& spending) {
  send(
      "INSERT INTO world_npc.spending VALUES($1, $2, $3, $4, $5) "
      "ON CONFLICT(state, utc_day, key, spender) DO UPDATE SET tokens = $5",
      spending.utc_day, spending.key, spender_, spending.tokens);
  if (std::exchange(spending_dropped_for_day_, spending.utc_day) != spending.utc_day)
    send("DELETE FROM world_npc.spending WHERE state = $1 AND utc_day <= $2", spending.utc_day - kSpendingDays);
}

std::vector<Spending> PostgresTables::all_spending() {
  return read_spending(query(
      "SELECT utc_day, key, tokens FROM world_npc.spending WHERE state = $1 AND spender = $2 ORDER BY utc_day, key",
      spender_));
}

std::int64_t PostgresTables::spent(std::int64_t utc_day, std::string_view key) {
  return integer("SELECT sum(tokens)::bigint FROM world_npc.spending WHERE state = $1 AND utc_day = $2 AND key = $3",
                 utc_day, key);
}

std::vector<Spending> PostgresTables::spending_elsewhere(std::int64_t utc_day, std::string_view first_key,
                                                         std::string_view last_key) {
  return read_spending(
      query("SELECT $2, key, sum(tokens)::bigint FROM world_npc.spending "
            "WHERE state = $1 AND utc_day = $2 AND key BETWEEN $3 AND $4 AND spender <> $5 GROUP BY key ORDER BY key",
            utc_day, first_key, last_key, spender_));
}

void PostgresTables::add_receipt(const Receipt& r) {
  send("INSERT INTO world_npc.receipts VALUES($1, $2, $3, $4, $5, $6, $7, $8, $9)", ++counters_.last_receipt, r.owner,
       r.request_id, r.scope, r.sender, r.fingerprint, r.answer, r.kept_until_utc_ms);
}

void PostgresTables::put_receipt(const Receipt& receipt, std::int64_t most, std::int64_t now_utc_ms) {
  add_receipt(receipt);
  if (counters_.last_receipt > most)
    send("DELETE FROM world_npc.receipts WHERE state = $1 AND kept_until = 0 AND id <= $2",
         counters_.last_receipt - most);
  if (std::exchange(has_dropped_receipts_, true)) return;
  send(
      "DELETE FROM world_npc.receipts WHERE ctid = ANY(ARRAY("
      "SELECT ctid FROM world_npc.receipts WHERE state = $1 AND kept_until BETWEEN 1 AND $2 LIMIT $3))",
      now_utc_ms, kExpiredDropsPerCommit);
}

std::vector<Receipt> PostgresTables::find_receipts(std::string_view owner, std::string_view request_id,
                                                   std::int64_t now_utc_ms) {
  std::vector<Receipt> found;
  Rows rows = query(
      "SELECT scope, sender, fingerprint, answer, kept_until FROM world_npc.receipts "
      "WHERE state = $1 AND owner = $2 AND request_id = $3 ORDER BY id",
      owner, request_id);
  while (rows.next()) {
    if (rows.integer(4) != 0 && rows.integer(4) <= now_utc_ms) continue;
    found.push_back({std::string(owner), std::string(request_id), rows.text(0), rows.text(1), rows.integer(2),
                     rows.text(3), rows.integer(4)});
  }
  return found;
}

void PostgresTables::put_event(const KeptEvent& event, std::int64_t now_utc_ms, std::int64_t since_utc_ms) {
  send(
      "INSERT INTO world_npc.events VALUES($1, $2, $3, $4, $5, $6) "
      "ON CONFLICT(state, seq) DO UPDATE SET owner = $3, map_id = $4, stored_at = $5, json = $6",
      event.seq, event.owner, event.map_id, now_utc_ms, event.json);
  if (std::exchange(has_dropped_events_, true)) return;
  // From the oldest, up to the first that has not expired.
  send(
      "WITH dropped AS (DELETE FROM world_npc.events WHERE state = $1 AND seq = ANY(ARRAY("
      "  SELECT seq FROM world_npc.events WHERE state = $1 AND seq < ("
      "    SELECT seq FROM world_npc.events WHERE state = $1 AND stored_at >= $2 ORDER BY seq LIMIT 1)"
      "  ORDER BY seq LIMIT $3)) RETURNING seq) "
      "UPDATE world_npc.states SET events_dropped_through = (SELECT max(seq) FROM dropped) "
      "WHERE id = $1 AND EXISTS (SELECT FROM dropped)",
      since_utc_ms, kExpiredDropsPerCommit);
}

void PostgresTables::set_events_dropped_through(std::int64_t seq) {
  send("UPDATE world_npc.states SET events_dropped_through = $2 WHERE id = $1", seq);
}

KeptEvents PostgresTables::events_after(std::uint64_t seq, std::string_view map_id, std::size_t limit,
                                        std::int64_t since_utc_ms) {
  return {read_events(query(kSelectEvents + "seq > $2 AND stored_at >= $3 AND $4 IN ('', map_id) ORDER BY seq LIMIT $5",
                            seq, since_utc_ms, map_id, limit)),
          integer("SELECT events_dropped_through > $2 OR (SELECT stored_at < $3 FROM world_npc.events "
                  "WHERE state = $1 AND seq > $2 ORDER BY seq LIMIT 1) FROM world_npc.states WHERE id = $1",
                  seq, since_utc_ms) != 0};
}

std::vector<KeptEvent> PostgresTables::events_of(std::string_view owner) {
  return read_events(query(kSelectEvents + "owner = $2 ORDER BY seq + 0", owner));
}

}  // namespace world_npc::storage::postgres
