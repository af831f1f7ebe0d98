#include "storage/sqlite/schema.h"

#include <array>

#include <fmt/format.h>

#include "base/text.h"

namespace world_npc::storage::sqlite {
namespace {

// Step N turns format N into N + 1, and format 0 has no tables. Add steps; never edit one that has been released.
constexpr std::array kMigrations{R"sql(
CREATE TABLE world(id TEXT NOT NULL, turn_count INTEGER NOT NULL DEFAULT 0, probe BLOB);
CREATE TABLE records(
  kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, owner TEXT NOT NULL, UNIQUE(kind, key));
CREATE INDEX records_by_owner ON records(owner) WHERE owner <> '';
CREATE TABLE spending(
  utc_day INTEGER NOT NULL, key TEXT NOT NULL, tokens INTEGER NOT NULL, PRIMARY KEY(utc_day, key)) WITHOUT ROWID;
CREATE TABLE receipts(
  id INTEGER PRIMARY KEY, owner TEXT NOT NULL, request_id TEXT NOT NULL, answer TEXT NOT NULL,
  UNIQUE(owner, request_id));
CREATE TABLE pairs(
  id INTEGER PRIMARY KEY AUTOINCREMENT, user_id TEXT NOT NULL, npc_id TEXT NOT NULL,
  last_number INTEGER NOT NULL DEFAULT 0, UNIQUE(user_id, npc_id));
CREATE TABLE summaries(
  pair INTEGER NOT NULL, private INTEGER NOT NULL, through INTEGER NOT NULL, text TEXT NOT NULL,
  UNIQUE(pair, private));
CREATE TABLE turns(
  id INTEGER PRIMARY KEY, pair INTEGER NOT NULL, private INTEGER NOT NULL, number INTEGER NOT NULL,
  from_npc INTEGER NOT NULL, stock INTEGER NOT NULL, at INTEGER NOT NULL, said INTEGER NOT NULL, text TEXT NOT NULL,
  UNIQUE(pair, private, number));
)sql",
                                 R"sql(
ALTER TABLE world ADD COLUMN opened_at INTEGER NOT NULL DEFAULT 0;
ALTER TABLE world ADD COLUMN events_dropped_through INTEGER NOT NULL DEFAULT 0;
ALTER TABLE world ADD COLUMN checkpoints INTEGER NOT NULL DEFAULT 0;
ALTER TABLE world ADD COLUMN log_base INTEGER NOT NULL DEFAULT 0;
ALTER TABLE world ADD COLUMN needs_log INTEGER NOT NULL DEFAULT 0;

ALTER TABLE records ADD COLUMN sum INTEGER;
UPDATE records SET sum = checksum(kind, key, value, owner);
DROP INDEX records_by_owner;
CREATE INDEX records_by_owner ON records(owner);

ALTER TABLE spending RENAME TO spending_1;
CREATE TABLE spending(
  utc_day INTEGER NOT NULL, key TEXT NOT NULL, tokens INTEGER NOT NULL, sum INTEGER, UNIQUE(utc_day, key));
INSERT INTO spending SELECT utc_day, key, tokens, checksum(utc_day, key, tokens) FROM spending_1;
DROP TABLE spending_1;

ALTER TABLE receipts RENAME TO receipts_1;
CREATE TABLE receipts(
  id INTEGER PRIMARY KEY, owner TEXT NOT NULL, request_id TEXT NOT NULL, scope TEXT NOT NULL, sender TEXT NOT NULL,
  fingerprint INTEGER NOT NULL, answer TEXT NOT NULL, kept_until INTEGER NOT NULL, sum INTEGER);
INSERT INTO receipts
  SELECT id, iif(is_account, substr(owner, 9), owner), substr(request_id, length(head) + 1), rtrim(head, char(10)), '',
         0, answer, iif(is_account, (strftime('%s') + 30 * 86400) * 1000, 0), NULL
  FROM (SELECT *, rtrim(request_id, replace(request_id, char(10), '')) AS head,
               substr(owner, 1, 8) = 'account' || char(10) AS is_account FROM receipts_1);
UPDATE receipts SET sum = checksum(owner, request_id, scope, sender, fingerprint, answer, kept_until);
DROP TABLE receipts_1;
CREATE INDEX receipts_by_request ON receipts(owner, request_id);
CREATE INDEX receipts_by_end ON receipts(kept_until);

ALTER TABLE pairs ADD COLUMN sum INTEGER;
UPDATE pairs SET sum = checksum(id, user_id, npc_id);
ALTER TABLE summaries ADD COLUMN sum INTEGER;
UPDATE summaries SET sum = checksum(pair, private, through, text);
ALTER TABLE turns ADD COLUMN sum INTEGER;
UPDATE turns SET sum = checksum(pair, private, number, from_npc, stock, at, said, text);
CREATE INDEX stock_replies ON turns(id) WHERE stock AND from_npc;
CREATE TABLE holders(user_id TEXT NOT NULL UNIQUE, turns INTEGER NOT NULL);
INSERT INTO holders SELECT user_id, count(*) FROM turns JOIN pairs ON pairs.id = pair GROUP BY user_id;
CREATE INDEX holders_by_turns ON holders(turns DESC);

CREATE TABLE events(
  seq INTEGER PRIMARY KEY, owner TEXT NOT NULL, map_id TEXT NOT NULL, stored_at INTEGER NOT NULL, json TEXT NOT NULL,
  sum INTEGER);
CREATE INDEX events_by_owner ON events(owner);
CREATE TABLE erasures(
  resident INTEGER NOT NULL, whole INTEGER NOT NULL, stamp INTEGER NOT NULL, sum INTEGER, UNIQUE(resident, whole));
)sql",
                                 R"sql(
CREATE TABLE saves(
  name TEXT NOT NULL UNIQUE, town_id TEXT NOT NULL, reading INTEGER NOT NULL, saved_at INTEGER NOT NULL, sum INTEGER);
CREATE TABLE save_parts(name TEXT NOT NULL, owner TEXT NOT NULL, json TEXT NOT NULL, sum INTEGER, UNIQUE(name, owner));
CREATE INDEX save_parts_by_owner ON save_parts(owner);
)sql"};
static_assert(kMigrations.size() == kFormat);

constexpr SummedTable kSummedTables[] = {
    {"records", "kind, key, value, owner", "'a record of the kind ' || quote(substr(kind, 1, 20))"},
    {"spending", "utc_day, key, tokens", "'a count of tokens'"},
    {"receipts", "owner, request_id, scope, sender, fingerprint, answer, kept_until", "'the answer to a requestId'"},
    {"pairs", "id, user_id, npc_id", "'a pair of NPC and resident'"},
    {"summaries", "pair, private, through, text", "'a summary'"},
    {"turns", "pair, private, number, from_npc, stock, at, said, text", "'a turn'"},
    {"events", "seq, owner, map_id, stored_at, json", "'a kept event'", 2},
    {"erasures", "resident, whole, stamp", "'the note of an erase'", 2},
    {"saves", "name, town_id, reading, saved_at", "'a save'", 3},
    {"save_parts", "name, owner, json", "'a part of a save'", 3}};

}  // namespace

std::span<const SummedTable> summed_tables() { return kSummedTables; }

void migrate(Database& database, std::string_view world_id, std::int64_t format) {
  const std::int64_t found = database.integer("PRAGMA user_version");
  if (found == format) return;
  database.execute("BEGIN IMMEDIATE");
  for (std::int64_t step = found; step < format; ++step) database.execute(kMigrations[step]);
  if (found == 0) database.run("INSERT INTO world(id) VALUES(?)", world_id);
  database.execute(fmt::format("PRAGMA user_version = {}; COMMIT", format));
}

void check_whole(Database& database) {
  if (Rows check = database.query("PRAGMA main.integrity_check(1)"); check.next() && check.text(0) != "ok")
    throw DatabaseDamaged(one_line(check.text(0)));
  const std::int64_t format = database.integer("PRAGMA user_version");
  if (format < kFirstFormatWithSums) return;
  for (const auto& [name, columns, row_name, since_format] : kSummedTables) {
    if (since_format > format) continue;
    Rows row =
        database.query(fmt::format("SELECT {}, rowid FROM {} WHERE sum IS NOT checksum({})", row_name, name, columns));
    if (row.next())
      throw DatabaseDamaged(
          fmt::format("{} (row {} of {}) is not as it was written", row.text(0), row.integer(1), name));
  }
  // These have no sums, and decide what is dropped.
  if (database.integer("SELECT turn_count = (SELECT count(*) FROM turns) AND turn_count = (SELECT total(turns) FROM "
                       "holders) AND NOT EXISTS (SELECT 1 FROM pairs JOIN turns ON pair = pairs.id AND number > "
                       "last_number) FROM world") == 0)
    throw DatabaseDamaged("its counts of turns are wrong");
}

}  // namespace world_npc::storage::sqlite
