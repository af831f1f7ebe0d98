#include "memory/tables.h"

#include "memory/database.h"
#include "memory/turn_index.h"

namespace world_npc::memory {
namespace {

std::vector<Record> read_records(Rows rows) {
  std::vector<Record> records;
  while (rows.next()) records.push_back({rows.text(0), rows.text(1), rows.text(2), rows.text(3)});
  return records;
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
      "INSERT INTO records(kind, key, value, owner) VALUES(?1, ?2, ?3, ?4) "
      "ON CONFLICT(kind, key) DO UPDATE SET value = ?3, owner = ?4",
      record.kind, record.key, record.value, record.owner);
}

std::vector<Record> Tables::all_records(std::optional<std::string_view> except_of) {
  return read_records(
      database_.query("SELECT kind, key, value, owner FROM records WHERE NOT (? AND owner = ?) ORDER BY kind, key",
                      except_of.has_value(), except_of.value_or("")));
}

std::vector<Record> Tables::records_of(std::string_view owner) {
  return read_records(database_.query(
      "SELECT kind, key, value, owner FROM records WHERE owner = ? AND owner <> '' ORDER BY kind, key", owner));
}

void Tables::put_spending(const Spending& spending) {
  database_.run("REPLACE INTO spending(utc_day, key, tokens) VALUES(?, ?, ?)", spending.utc_day, spending.key,
                spending.tokens);
  database_.run("DELETE FROM spending WHERE utc_day <= ?", spending.utc_day - kSpendingDays);
}

std::vector<Spending> Tables::all_spending() {
  std::vector<Spending> all;
  Rows rows = database_.query("SELECT utc_day, key, tokens FROM spending ORDER BY utc_day, key");
  while (rows.next()) all.push_back({rows.integer(0), rows.text(1), rows.integer(2)});
  return all;
}

void Tables::put_receipt(std::string_view owner, std::string_view request_id, std::string_view answer_json) {
  const std::int64_t added = database_.run("INSERT OR IGNORE INTO receipts(owner, request_id, answer) VALUES(?, ?, ?)",
                                           owner, request_id, answer_json);
  if (added > 0) database_.run("DELETE FROM receipts WHERE id <= ?", database_.last_row_id() - limits_.receipts);
}

void Tables::erase_receipts(std::string_view owner) { database_.run("DELETE FROM receipts WHERE owner = ?", owner); }

std::optional<std::string> Tables::find_receipt(std::string_view owner, std::string_view request_id) {
  Rows rows = database_.query("SELECT answer FROM receipts WHERE owner = ? AND request_id = ?", owner, request_id);
  return rows.next() ? std::optional(rows.text(0)) : std::nullopt;
}

}  // namespace world_npc::memory
