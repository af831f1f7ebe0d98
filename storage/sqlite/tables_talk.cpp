#include <algorithm>

#include "storage/sqlite/tables.h"

namespace world_npc::storage::sqlite {
namespace {

Summary read_summary(Database& database, std::int64_t pair_row, bool is_private) {
  Rows rows =
      database.query("SELECT through, text FROM summaries WHERE pair = ? AND private = ?", pair_row, is_private);
  return rows.next() ? Summary{rows.integer(0), rows.text(1)} : Summary{};
}

// `stock` is Turn::withheld.
const std::string kSelectTurns =
    "SELECT number, from_npc, text, at, said, private, stock FROM turns WHERE pair = ? AND ";

std::vector<Turn> read_turns(Rows rows) {
  std::vector<Turn> turns;
  while (rows.next()) {
    turns.push_back({.number = rows.integer(0),
                     .role = rows.integer(1) != 0 ? TurnRole::assistant : TurnRole::user,
                     .text = rows.text(2),
                     .at = rows.integer(3),
                     .said = {rows.integer(4)},
                     .is_private = rows.integer(5) != 0,
                     .withheld = rows.integer(6) != 0});
  }
  return turns;
}

std::vector<Turn> turns_between(Database& database, std::int64_t pair_row, bool with_private, std::int64_t first,
                                std::int64_t last = INT64_MAX) {
  return read_turns(database.query(kSelectTurns + "private IN (0, ?) AND number BETWEEN ? AND ? ORDER BY number",
                                   pair_row, with_private, first, last));
}

}  // namespace

std::int64_t SqliteTables::find_pair(const Pair& pair) {
  return database_.integer("SELECT id FROM pairs WHERE user_id = ? AND npc_id = ?", pair.user_id, pair.npc_id);
}

std::int64_t SqliteTables::add_pair(const Pair& pair) {
  database_.run("INSERT INTO pairs(user_id, npc_id) VALUES(?, ?)", pair.user_id, pair.npc_id);
  const std::int64_t row = database_.last_row_id();
  database_.run("UPDATE pairs SET sum = checksum(id, user_id, npc_id) WHERE id = ?", row);
  return row;
}

void SqliteTables::add_turn(std::int64_t pair_row, std::int64_t number, const Turn& turn) {
  database_.run(
      "INSERT INTO turns VALUES(NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, checksum(?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8))",
      pair_row, turn.is_private, number, turn.role == TurnRole::assistant, turn.withheld, turn.at, turn.said.ms,
      turn.text);
}

void SqliteTables::add_turns(const Pair& pair, const std::vector<Turn>& turns, std::int64_t most) {
  if (turns.empty()) return;
  std::int64_t row = 0;
  std::int64_t number = 0;
  if (Rows found = database_.query("SELECT id, last_number FROM pairs WHERE user_id = ? AND npc_id = ?", pair.user_id,
                                   pair.npc_id);
      found.next()) {
    row = found.integer(0);
    number = found.integer(1);
  }
  if (row == 0) row = add_pair(pair);
  for (const Turn& turn : turns) add_turn(row, ++number, turn);
  database_.run("UPDATE pairs SET last_number = ? WHERE id = ?", number, row);

  std::int64_t growth = std::ssize(turns);
  if (number > most) {
    growth -=
        database_.run("DELETE FROM turns WHERE pair = ? AND private IN (0, 1) AND number <= ?", row, number - most);
  }
  if (growth != 0) count_turns(pair.user_id, growth);
}

std::int64_t SqliteTables::stored_turns() { return database_.integer("SELECT turn_count FROM world"); }

std::int64_t SqliteTables::turns_over(std::int64_t limit) { return std::max<std::int64_t>(stored_turns() - limit, 0); }

void SqliteTables::count_turns(std::string_view user_id, std::int64_t change) {
  database_.run("UPDATE world SET turn_count = turn_count + ?", change);
  database_.run("INSERT INTO holders VALUES(?1, ?2) ON CONFLICT(user_id) DO UPDATE SET turns = turns + ?2", user_id,
                change);
}

void SqliteTables::withhold_unanswered(const Pair& pair, bool with_private, std::int64_t turns) {
  const std::int64_t row = find_pair(pair);
  for (const bool is_private : {false, true}) {
    if (is_private && !with_private) continue;
    const std::int64_t answered = database_.integer(
        "SELECT number FROM turns WHERE pair = ? AND private = ? AND from_npc AND NOT stock "
        "ORDER BY number DESC LIMIT 1",
        row, is_private);
    const std::int64_t first = database_.integer(
        "SELECT number FROM turns WHERE pair = ? AND private = ? ORDER BY number DESC LIMIT 1 OFFSET ?", row,
        is_private, turns);
    database_.run(
        "UPDATE turns SET stock = 1, sum = checksum(pair, private, number, from_npc, 1, at, said, text) "
        "WHERE pair = ? AND private = ? AND number > ?",
        row, is_private, std::max(answered, first));
  }
}

bool SqliteTables::drop_turn(std::int64_t id) {
  Rows owner = database_.query("SELECT user_id FROM pairs WHERE id = (SELECT pair FROM turns WHERE id = ?)", id);
  if (!owner.next()) return false;
  count_turns(owner.text(0), -database_.run("DELETE FROM turns WHERE id = ?", id));
  return true;
}

bool SqliteTables::drop_oldest_stock_reply() {
  return drop_turn(database_.integer("SELECT min(id) FROM turns WHERE stock AND from_npc"));
}

bool SqliteTables::drop_oldest_turn_of_largest_holder() {
  return drop_turn(database_.integer(
      "SELECT min((SELECT id FROM turns WHERE pair = pairs.id AND private = kind ORDER BY number LIMIT 1)) "
      "FROM pairs, (SELECT 0 AS kind UNION ALL SELECT 1) "
      "WHERE user_id = (SELECT user_id FROM holders ORDER BY turns DESC LIMIT 1)"));
}

Talk SqliteTables::read_talk(const Pair& pair, const TalkQuery& query) {
  const std::int64_t row = find_pair(pair);
  Talk talk{TalkId{row}};
  if (row == 0 || query.turns == 0) return talk;
  talk.oldest_turn = database_.integer(
      "SELECT min(first) FROM (SELECT min(number) AS first FROM turns WHERE pair = ?1 AND private = 0 "
      "UNION ALL SELECT min(number) FROM turns WHERE pair = ?1 AND private = ?2)",
      row, query.with_private);
  static const std::string kUnsummarized = kSelectTurns + "private = ? AND number > ? ORDER BY number";
  for (const bool is_private : {false, true}) {
    if (is_private && !query.with_private) continue;
    Summary summary = read_summary(database_, row, is_private);
    Thread& thread = talk.threads[is_private ? 1 : 0];
    thread = {std::move(summary.text),
              read_turns(database_.query(kUnsummarized + (query.latest ? " DESC LIMIT ?" : " LIMIT ?"), row, is_private,
                                         summary.through, query.turns))};
    if (query.latest) std::ranges::reverse(thread.turns);
  }
  return talk;
}

std::vector<Turn> SqliteTables::turns_after(TalkId talk, bool with_private, std::int64_t number) {
  return turns_between(database_, static_cast<std::int64_t>(talk), with_private, number + 1);
}

std::vector<Turn> SqliteTables::turns_numbered(TalkId talk, const std::vector<std::int64_t>& numbers) {
  std::vector<Turn> found;
  for (const std::int64_t number : numbers) {
    static const std::string kNumbered = kSelectTurns + "private IN (0, 1) AND number = ?";
    std::ranges::move(read_turns(database_.query(kNumbered, static_cast<std::int64_t>(talk), number)),
                      std::back_inserter(found));
  }
  return found;
}

void SqliteTables::put_summary(TalkId talk, bool is_private, std::int64_t first, std::int64_t last,
                               std::string_view summary) {
  const auto row = static_cast<std::int64_t>(talk);
  if (database_.integer("SELECT 1 FROM pairs WHERE id = ?", row) == 0) return;
  if (read_summary(database_, row, is_private).through >= first) return;
  database_.run("REPLACE INTO summaries VALUES(?1, ?2, ?3, ?4, checksum(?1, ?2, ?3, ?4))", row, is_private, last,
                summary);
}

std::vector<SavedTalk> SqliteTables::saved_talks_of(std::string_view user_id) {
  std::vector<SavedTalk> talks;
  Rows pairs = database_.query("SELECT id, npc_id FROM pairs WHERE user_id = ? ORDER BY npc_id", user_id);
  while (pairs.next()) {
    const std::int64_t row = pairs.integer(0);
    talks.push_back({pairs.text(1),
                     {read_summary(database_, row, false), read_summary(database_, row, true)},
                     turns_between(database_, row, true, 0)});
  }
  return talks;
}

void SqliteTables::put_talk(std::string_view user_id, const SavedTalk& talk) {
  const std::int64_t row = add_pair({talk.npc_id, std::string(user_id)});
  std::int64_t last_number = talk.turns.empty() ? 0 : talk.turns.back().number;
  for (const Turn& turn : talk.turns) add_turn(row, turn.number, turn);
  for (const bool is_private : {false, true}) {
    const Summary& summary = talk.summaries[is_private ? 1 : 0];
    put_summary(TalkId{row}, is_private, summary.through, summary.through, summary.text);
    last_number = std::max(last_number, summary.through);
  }
  database_.run("UPDATE pairs SET last_number = ? WHERE id = ?", last_number, row);
  count_turns(user_id, std::ssize(talk.turns));
}

}  // namespace world_npc::storage::sqlite
