#include <algorithm>

#include "storage/postgres/tables.h"

namespace world_npc::storage::postgres {
namespace {

// `stock` is Turn::withheld.
const std::string kSelectTurns =
    "SELECT number, from_npc, text, at, said, private, stock FROM world_npc.turns WHERE state = $1 AND pair = $2 AND ";

std::vector<Turn> read_turns(Rows rows) {
  std::vector<Turn> turns;
  while (rows.next()) {
    turns.push_back({.number = rows.integer(0),
                     .role = rows.flag(1) ? TurnRole::assistant : TurnRole::user,
                     .text = rows.text(2),
                     .at = rows.integer(3),
                     .said = {rows.integer(4)},
                     .is_private = rows.flag(5),
                     .withheld = rows.flag(6)});
  }
  return turns;
}

// An array for each of private, from_npc, stock, at, said, text and number.
void add_columns(std::vector<Value>& values, const std::vector<Turn>& turns) {
  const auto add = [&](const auto& field) {
    std::vector<Value> items;
    items.reserve(turns.size());
    for (const Turn& turn : turns) items.emplace_back(std::invoke(field, turn));
    values.emplace_back(items);
  };
  add(&Turn::is_private);
  add([](const Turn& turn) { return turn.role == TurnRole::assistant; });
  add(&Turn::withheld);
  add(&Turn::at);
  add([](const Turn& turn) { return turn.said.ms; });
  add(&Turn::text);
  add(&Turn::number);
}

}  // namespace

std::int64_t PostgresTables::find_pair(const Pair& pair) {
  return integer("SELECT id FROM world_npc.pairs WHERE state = $1 AND user_id = $2 AND npc_id = $3", pair.user_id,
                 pair.npc_id);
}

// One statement, whose answer no one waits for.
void PostgresTables::add_turns(const Pair& pair, const std::vector<Turn>& turns, std::int64_t most) {
  if (turns.empty()) return;
  const std::int64_t count = std::ssize(turns);
  std::vector<Value> values{Value(state_), Value(pair.user_id), Value(pair.npc_id), Value(count), Value(most)};
  add_columns(values, turns);
  counters_.turns += count;
  connection_.send_values(
      "WITH talk AS (INSERT INTO world_npc.pairs(state, user_id, npc_id, last_number) VALUES($1, $2, $3, $4)"
      "  ON CONFLICT(state, user_id, npc_id) DO UPDATE SET last_number = pairs.last_number + $4"
      "  RETURNING id, last_number), "
      "added AS (INSERT INTO world_npc.turns(state, pair, private, number, from_npc, stock, at, said, text)"
      "  SELECT $1, id, private, last_number - $4 + place, from_npc, stock, at, said, text"
      "  FROM talk, unnest($6, $7, $8, $9, $10, $11, $12) WITH ORDINALITY"
      "    AS given(private, from_npc, stock, at, said, text, number, place) WHERE place > $4 - $5), "
      "dropped AS (DELETE FROM world_npc.turns WHERE (SELECT last_number FROM talk) > $5 AND state = $1"
      "  AND pair = (SELECT id FROM talk) AND private IN (false, true)"
      "  AND number <= (SELECT last_number FROM talk) - $5 RETURNING 1), "
      "growth AS (SELECT least($4, $5) - count(*) AS turns FROM dropped), "
      "held AS (INSERT INTO world_npc.holders SELECT $1, $2, turns FROM growth WHERE turns <> 0"
      "  ON CONFLICT(state, user_id) DO UPDATE SET turns = holders.turns + excluded.turns) "
      "SELECT turns FROM growth",
      values, [&counters = counters_, count](Rows& growth) {
        if (growth.next()) counters.turns += growth.integer(0) - count;
      });
}

std::int64_t PostgresTables::stored_turns() {
  connection_.wait();
  return counters_.turns;
}

std::int64_t PostgresTables::turns_over(std::int64_t limit) {
  return counters_.turns <= limit ? 0 : std::max<std::int64_t>(stored_turns() - limit, 0);
}

void PostgresTables::count_turns(std::string_view user_id, std::int64_t change) {
  counters_.turns += change;
  send(
      "INSERT INTO world_npc.holders VALUES($1, $2, $3) "
      "ON CONFLICT(state, user_id) DO UPDATE SET turns = holders.turns + $3",
      user_id, change);
}

void PostgresTables::withhold_unanswered(const Pair& pair, bool with_private, std::int64_t turns) {
  static const std::string kThread = " world_npc.turns WHERE state = $1 AND pair = $2 AND private = $3 ";
  const std::int64_t row = find_pair(pair);
  for (const bool is_private : {false, true}) {
    if (is_private && !with_private) continue;
    send(
        "UPDATE world_npc.turns SET stock = true WHERE state = $1 AND pair = $2 AND private = $3 AND number > "
        "greatest(0, (SELECT number FROM" +
            kThread +
            "AND from_npc AND NOT stock ORDER BY number DESC LIMIT 1), "
            "(SELECT number FROM" +
            kThread + "ORDER BY number DESC LIMIT 1 OFFSET $4))",
        row, is_private, turns);
  }
}

// `selection` gives the turn's ctid.
bool PostgresTables::drop_turn(const std::string& selection) {
  Rows owner = query("DELETE FROM world_npc.turns WHERE ctid = (" + selection +
                     ") RETURNING (SELECT user_id FROM world_npc.pairs WHERE pairs.id = pair)");
  if (!owner.next()) return false;
  count_turns(owner.text(0), -1);
  return true;
}

bool PostgresTables::drop_oldest_stock_reply() {
  return drop_turn("SELECT ctid FROM world_npc.turns WHERE state = $1 AND stock AND from_npc ORDER BY id LIMIT 1");
}

bool PostgresTables::drop_oldest_turn_of_largest_holder() {
  return drop_turn(
      "SELECT oldest.ctid FROM world_npc.pairs, unnest(ARRAY[false, true]) AS kind, LATERAL ("
      "  SELECT ctid, id FROM world_npc.turns WHERE state = $1 AND pair = pairs.id AND private = kind"
      "  ORDER BY number LIMIT 1) AS oldest "
      "WHERE state = $1 AND user_id = ("
      "  SELECT user_id FROM world_npc.holders WHERE state = $1 AND turns > 0 ORDER BY turns DESC LIMIT 1) "
      "ORDER BY oldest.id LIMIT 1");
}

Talk PostgresTables::read_talk(const Pair& pair, const TalkQuery& query) {
  const std::int64_t row = find_pair(pair);
  Talk talk{TalkId{row}};
  if (row == 0 || query.turns == 0) return talk;
  static const std::string kThread = " WHERE state = $1 AND pair = $2 AND private = $3";
  static const std::string kUnsummarized =
      kSelectTurns + "private = $3 AND number > coalesce((SELECT through FROM world_npc.summaries" + kThread +
      "), 0) ORDER BY number";
  for (const bool is_private : {false, true}) {
    if (is_private && !query.with_private) continue;
    Thread& thread = talk.threads[is_private ? 1 : 0];
    std::vector<Value> values{Value(state_), Value(row), Value(is_private)};
    connection_.send_values("SELECT (SELECT text FROM world_npc.summaries" + kThread +
                                "), (SELECT min(number) FROM world_npc.turns" + kThread + ")",
                            values, [&](Rows& found) {
                              if (!found.next()) return;
                              thread.summary = found.text(0);
                              const std::int64_t oldest = found.integer(1);
                              if (oldest > 0 && (talk.oldest_turn == 0 || oldest < talk.oldest_turn))
                                talk.oldest_turn = oldest;
                            });
    values.emplace_back(query.turns);
    connection_.send_values(kUnsummarized + (query.latest ? " DESC LIMIT $4" : " LIMIT $4"), values, [&](Rows& rows) {
      thread.turns = read_turns(rows);
      if (query.latest) std::ranges::reverse(thread.turns);
    });
  }
  connection_.wait();
  return talk;
}

std::vector<Turn> PostgresTables::turns_after(TalkId talk, bool with_private, std::int64_t number) {
  return read_turns(query(kSelectTurns + "private IN (false, $3) AND number > $4 ORDER BY number",
                          static_cast<std::int64_t>(talk), with_private, number));
}

std::vector<Turn> PostgresTables::turns_numbered(TalkId talk, const std::vector<std::int64_t>& numbers) {
  if (numbers.empty()) return {};
  return read_turns(
      query(kSelectTurns + "private IN (false, true) AND number = ANY($3) ORDER BY array_position($3, number)",
            static_cast<std::int64_t>(talk), std::vector<Value>(numbers.begin(), numbers.end())));
}

void PostgresTables::put_summary(TalkId talk, bool is_private, std::int64_t first, std::int64_t last,
                                 std::string_view summary) {
  send(
      "INSERT INTO world_npc.summaries SELECT $1, id, $3, $5, $6 FROM world_npc.pairs "
      "WHERE id = $2 AND state = $1 AND $4 > 0 "
      "ON CONFLICT(state, pair, private) DO UPDATE SET through = $5, text = $6 WHERE summaries.through < $4",
      static_cast<std::int64_t>(talk), is_private, first, last, summary);
}

std::vector<SavedTalk> PostgresTables::saved_talks_of(std::string_view user_id) {
  std::vector<SavedTalk> talks;
  Rows pairs =
      query("SELECT id, npc_id FROM world_npc.pairs WHERE state = $1 AND user_id = $2 ORDER BY npc_id", user_id);
  while (pairs.next()) {
    const std::size_t index = talks.size();
    talks.push_back({pairs.text(1)});
    const std::vector<Value> values{Value(state_), Value(pairs.integer(0))};
    connection_.send_values("SELECT private, through, text FROM world_npc.summaries WHERE state = $1 AND pair = $2",
                            values, [&talks, index](Rows& rows) {
                              while (rows.next())
                                talks[index].summaries.at(rows.flag(0) ? 1 : 0) = {rows.integer(1), rows.text(2)};
                            });
    connection_.send_values(kSelectTurns + "true ORDER BY number", values,
                            [&talks, index](Rows& rows) { talks[index].turns = read_turns(rows); });
  }
  connection_.wait();
  return talks;
}

void PostgresTables::put_talk(std::string_view user_id, const SavedTalk& talk) {
  static const std::string kPair = " FROM world_npc.pairs WHERE state = $1 AND user_id = $2 AND npc_id = $3";
  send("INSERT INTO world_npc.pairs(state, user_id, npc_id, last_number) VALUES($1, $2, $3, $4)", user_id, talk.npc_id,
       std::max(
           {talk.turns.empty() ? 0 : talk.turns.back().number, talk.summaries[0].through, talk.summaries[1].through}));
  for (const bool is_private : {false, true}) {
    if (const Summary& summary = talk.summaries[is_private ? 1 : 0]; summary.through > 0)
      send("INSERT INTO world_npc.summaries SELECT $1, id, $4, $5, $6" + kPair, user_id, talk.npc_id, is_private,
           summary.through, summary.text);
  }
  if (talk.turns.empty()) return;
  std::vector<Value> values{Value(state_), Value(user_id), Value(talk.npc_id)};
  add_columns(values, talk.turns);
  connection_.send_values(
      "INSERT INTO world_npc.turns(state, pair, private, from_npc, stock, at, said, text, number) "
      "SELECT $1, (SELECT id" +
          kPair + "), * FROM unnest($4, $5, $6, $7, $8, $9, $10)",
      values);
  count_turns(user_id, std::ssize(talk.turns));
}

}  // namespace world_npc::storage::postgres
