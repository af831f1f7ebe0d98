#include <algorithm>

#include "base/text.h"
#include "memory/database.h"
#include "memory/tables.h"
#include "memory/turn_index.h"

namespace world_npc::memory {
namespace {

// Folding starts before a turn can drop out of a session's recent ones, and leaves the latest word for word.
constexpr std::int64_t kTurnsThatStartAFold = Tables::kRecentTurns - 4;
constexpr std::int64_t kTurnsLeftUnfolded = 6;
constexpr std::int64_t kMostTurnsInAFold = 40;
constexpr int kMostTokensInAFold = 1500;
// A store whose limit was lowered shrinks by this many turns a write.
constexpr std::int64_t kExtraDropsPerWrite = 16;

struct Summary {
  std::int64_t through = 0;  // The number of the last turn in it.
  std::string text;
};

Summary read_summary(Database& database, std::int64_t pair_row, bool is_private) {
  Rows rows =
      database.query("SELECT through, text FROM sound_summaries WHERE pair = ? AND private = ?", pair_row, is_private);
  return rows.next() ? Summary{rows.integer(0), rows.text(1)} : Summary{};
}

// Every query for turns selects: number, from_npc, text, at, said, private, stock (which is Turn::withheld).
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
  return read_turns(
      database.query("SELECT number, from_npc, text, at, said, private, stock FROM sound_turns "
                     "WHERE pair = ? AND private IN (0, ?) AND number BETWEEN ? AND ? ORDER BY number",
                     pair_row, with_private, first, last));
}

// How many of the turns, from the oldest, one summary call should take.
std::size_t fold_size(const std::vector<Turn>& waiting) {
  std::size_t size = 0;
  for (int tokens = 0; size + kTurnsLeftUnfolded < waiting.size(); ++size) {
    tokens += estimate_tokens(waiting[size].text);
    if (size > 0 && tokens > kMostTokensInAFold) break;
  }
  // A reply is folded with what it answers.
  return size > 1 && waiting[size].role == TurnRole::assistant ? size - 1 : size;
}

}  // namespace

std::int64_t Tables::find_pair(const Pair& pair) {
  return database_.integer("SELECT id FROM sound_pairs WHERE user_id = ? AND npc_id = ?", pair.user_id, pair.npc_id);
}

bool Tables::have_met(const Pair& pair) { return find_pair(pair) != 0; }

void Tables::add_turns(const Pair& pair, const std::vector<Turn>& turns) {
  if (turns.empty()) return;
  std::int64_t row = find_pair(pair);
  if (row == 0) {
    database_.run("INSERT INTO pairs(user_id, npc_id) VALUES(?, ?)", pair.user_id, pair.npc_id);
    row = database_.last_row_id();
    database_.run("UPDATE pairs SET sum = checksum(id, user_id, npc_id) WHERE id = ?", row);
  }
  std::int64_t number = database_.integer("SELECT last_number FROM pairs WHERE id = ?", row);
  for (const Turn& turn : turns) {
    database_.run(
        "INSERT INTO turns VALUES(NULL, ?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, checksum(?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8))", row,
        turn.is_private, ++number, turn.role == TurnRole::assistant, turn.withheld, turn.at, turn.said.ms, turn.text);
  }
  database_.run("UPDATE pairs SET last_number = ? WHERE id = ?", number, row);

  std::int64_t growth = std::ssize(turns);
  if (number > limits_.turns_per_pair) {
    growth -= database_.run("DELETE FROM turns WHERE pair = ? AND private IN (0, 1) AND number <= ?", row,
                            number - limits_.turns_per_pair);
  }
  count_turns(pair.user_id, growth);
  const std::int64_t excess = stored_turns() - limits_.stored_turns;
  for (std::int64_t left = std::min(excess, std::ssize(turns) + kExtraDropsPerWrite); left > 0; --left) drop_one_turn();
}

std::int64_t Tables::stored_turns() { return database_.integer("SELECT turn_count FROM world"); }

void Tables::count_turns(std::string_view user_id, std::int64_t change) {
  database_.run("UPDATE world SET turn_count = turn_count + ?", change);
  database_.run("INSERT INTO holders VALUES(?1, ?2) ON CONFLICT(user_id) DO UPDATE SET turns = turns + ?2", user_id,
                change);
}

void Tables::withhold_unanswered(const Pair& pair, bool with_private) {
  const std::int64_t row = find_pair(pair);
  for (const bool is_private : {false, true}) {
    if (is_private && !with_private) continue;
    const std::int64_t answered = database_.integer(
        "SELECT number FROM turns WHERE pair = ? AND private = ? AND from_npc AND NOT stock ORDER BY number DESC LIMIT "
        "1",
        row, is_private);
    // Only the latest were in the prompt.
    const std::int64_t first = database_.integer(
        "SELECT number FROM turns WHERE pair = ? AND private = ? ORDER BY number DESC LIMIT 1 OFFSET ?", row,
        is_private, kRecentTurns);
    database_.run(
        "UPDATE turns SET stock = 1, sum = checksum(pair, private, number, from_npc, 1, at, said, text) "
        "WHERE id IN (SELECT id FROM sound_turns WHERE pair = ? AND private = ? AND number > ?)",
        row, is_private, std::max(answered, first));
  }
  indexes_->drop(row);
}

void Tables::drop_one_turn() {
  std::int64_t id = database_.integer("SELECT min(id) FROM turns WHERE stock AND from_npc");
  if (id == 0) {
    id = database_.integer(
        "SELECT min((SELECT id FROM turns WHERE pair = pairs.id AND private = kind ORDER BY number LIMIT 1)) "
        "FROM pairs, (SELECT 0 AS kind UNION ALL SELECT 1) "
        "WHERE user_id = (SELECT user_id FROM holders ORDER BY turns DESC LIMIT 1)");
  }
  Rows owner = database_.query("SELECT user_id FROM pairs WHERE id = (SELECT pair FROM turns WHERE id = ?)", id);
  if (owner.next()) count_turns(owner.text(0), -database_.run("DELETE FROM turns WHERE id = ?", id));
}

Session Tables::session(const Pair& pair, std::string_view message, bool private_reply, const Language& language) {
  const std::int64_t row = find_pair(pair);
  if (row == 0) return {};
  Session session{.have_met = true};
  for (const bool is_private : {false, true}) {
    if (is_private && !private_reply) continue;
    const Summary summary = read_summary(database_, row, is_private);
    if (!session.summary.empty() && !summary.text.empty()) session.summary += '\n';
    session.summary += summary.text;
    std::ranges::move(
        read_turns(database_.query("SELECT number, from_npc, text, at, said, private, stock FROM sound_turns "
                                   "WHERE pair = ? AND private = ? AND number > ? "
                                   "ORDER BY number DESC LIMIT ?",
                                   row, is_private, summary.through, kRecentTurns)),
        std::back_inserter(session.recent));
  }
  std::ranges::sort(session.recent, {}, &Turn::number);
  const bool has_older = !session.summary.empty() || std::ssize(session.recent) >= kRecentTurns;
  if (std::ssize(session.recent) > kRecentTurns) {
    session.recent.erase(session.recent.begin(), session.recent.end() - kRecentTurns);
  }
  if (has_older) session.recalled = search(row, private_reply, message, language, kRecalledTurns, &session);
  return session;
}

std::vector<Turn> Tables::recall(const Pair& pair, std::string_view query, std::size_t limit,
                                 const Language& language) {
  const std::int64_t row = find_pair(pair);
  return row == 0 ? std::vector<Turn>() : search(row, true, query, language, limit, nullptr);
}

// With a session, its recent turns and withheld ones are passed over.
std::vector<Turn> Tables::search(std::int64_t pair_row, bool with_private, std::string_view query,
                                 const Language& language, std::size_t limit, const Session* session) {
  const std::int64_t oldest = database_.integer(
      "SELECT min(first) FROM (SELECT min(number) AS first FROM turns WHERE pair = ?1 AND private = 0 "
      "UNION ALL SELECT min(number) FROM turns WHERE pair = ?1 AND private = ?2)",
      pair_row, with_private);
  if (oldest == 0) return {};
  TurnIndex& index = indexes_->use(pair_row, with_private, language, oldest);
  index.add(turns_between(database_, pair_row, with_private, index.last_number() + 1));

  std::vector<Turn> found;
  for (const std::int64_t number : index.search(query, oldest, session == nullptr)) {
    if (found.size() >= limit) break;
    if (session != nullptr && std::ranges::binary_search(session->recent, number, {}, &Turn::number)) continue;
    std::ranges::move(turns_between(database_, pair_row, with_private, number, number), std::back_inserter(found));
  }
  return found;
}

std::optional<SummaryWork> Tables::summary_work(const Pair& pair) {
  const std::int64_t row = find_pair(pair);
  for (const bool is_private : {false, true}) {
    Summary summary = read_summary(database_, row, is_private);
    std::vector<Turn> waiting =
        read_turns(database_.query("SELECT number, from_npc, text, at, said, private, stock FROM sound_turns "
                                   "WHERE pair = ? AND private = ? AND number > ? ORDER BY number LIMIT ?",
                                   row, is_private, summary.through, kMostTurnsInAFold + kTurnsLeftUnfolded));
    if (std::ssize(waiting) < kTurnsThatStartAFold) continue;
    waiting.resize(fold_size(waiting));
    return SummaryWork{row, is_private, std::move(summary.text), std::move(waiting)};
  }
  return std::nullopt;
}

bool Tables::put_summary(const SummaryWork& work, std::string_view summary) {
  if (summary.empty() || database_.integer("SELECT 1 FROM pairs WHERE id = ?", work.pair_row) == 0) return false;
  if (read_summary(database_, work.pair_row, work.is_private).through >= work.turns.front().number) return false;
  database_.run("REPLACE INTO summaries VALUES(?1, ?2, ?3, ?4, checksum(?1, ?2, ?3, ?4))", work.pair_row,
                work.is_private, work.turns.back().number, summary);
  return true;
}

std::vector<HeldTalk> Tables::export_talk(std::string_view user_id) {
  std::vector<HeldTalk> held;
  Rows pairs = database_.query("SELECT id, npc_id FROM sound_pairs WHERE user_id = ? ORDER BY npc_id", user_id);
  while (pairs.next()) {
    const std::int64_t row = pairs.integer(0);
    held.push_back({pairs.text(1), read_summary(database_, row, false).text, read_summary(database_, row, true).text,
                    turns_between(database_, row, true, 0)});
  }
  return held;
}

}  // namespace world_npc::memory
