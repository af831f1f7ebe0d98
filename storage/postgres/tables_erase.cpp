#include "storage/postgres/tables.h"

namespace world_npc::storage::postgres {
namespace {

// $2 is the resident, and $3 the NPC or empty.
const std::string kTheirPairs =
    " state = $1 AND pair = ANY(ARRAY(SELECT id FROM world_npc.pairs WHERE state = $1 AND user_id = $2 AND "
    "$3 IN ('', npc_id)))";

std::string count_of(const std::string& deletion) {
  return "WITH dropped AS (" + deletion + " RETURNING 1) SELECT count(*) FROM dropped";
}

}  // namespace

bool PostgresTables::drop_part(const Forgetting& part) {
  static const std::string kEarlier =
      " FROM world_npc.turns WHERE state = $1 AND pair = summaries.pair AND at < $4 AND ";
  const WorldTime since = part.since.value_or(INT64_MIN);
  // One whose turns are all gone may still be in a summary.
  const std::int64_t summaries = integer(
      count_of("DELETE FROM world_npc.summaries WHERE" + kTheirPairs + " AND through > coalesce((SELECT max(number)" +
               kEarlier + "private = summaries.private), 0) AND NOT EXISTS (SELECT" + kEarlier + "number > through)"),
      part.user_id, part.npc_id, since);
  const std::int64_t turns = integer(count_of("DELETE FROM world_npc.turns WHERE" + kTheirPairs + " AND at >= $4"),
                                     part.user_id, part.npc_id, since);
  count_turns(part.user_id, -turns);
  send(
      "DELETE FROM world_npc.pairs WHERE state = $1 AND user_id = $2 AND $3 IN ('', npc_id) "
      "AND NOT EXISTS (SELECT FROM world_npc.turns WHERE state = $1 AND pair = pairs.id) "
      "AND NOT EXISTS (SELECT FROM world_npc.summaries WHERE state = $1 AND pair = pairs.id)",
      part.user_id, part.npc_id);
  send("DELETE FROM world_npc.holders WHERE state = $1 AND user_id = $2 AND turns = 0", part.user_id);

  Rows receipts = query("SELECT kept_until, id, scope, answer FROM world_npc.receipts WHERE state = $1 AND owner = $2",
                        part.user_id);
  while (receipts.next()) {
    if (!holds_words_of({.scope = receipts.text(2), .answer = receipts.text(3)}, part)) continue;
    send("UPDATE world_npc.receipts SET answer = '' WHERE state = $1 AND kept_until = $2 AND id = $3",
         receipts.integer(0), receipts.integer(1));
  }
  return summaries + turns > 0;
}

void PostgresTables::drop_talk(std::string_view user_id) {
  const std::string_view every_npc;
  counters_.turns -= integer(count_of("DELETE FROM world_npc.turns WHERE" + kTheirPairs), user_id, every_npc);
  send("DELETE FROM world_npc.summaries WHERE" + kTheirPairs, user_id, every_npc);
  send("DELETE FROM world_npc.pairs WHERE state = $1 AND user_id = $2", user_id);
  send("DELETE FROM world_npc.holders WHERE state = $1 AND user_id = $2", user_id);
  send("DELETE FROM world_npc.records WHERE state = $1 AND owner = $2 AND kind || '' = 'notes'", user_id);
  // The others stay, or erasing their talk would let a backend's retry pay a resident twice.
  send("DELETE FROM world_npc.receipts WHERE state = $1 AND owner = $2 AND kept_until + 0 = 0", user_id);
  send("UPDATE world_npc.receipts SET answer = '' WHERE state = $1 AND owner = $2 AND scope = 'talk'", user_id);
}

void PostgresTables::drop_what_is_owned(std::string_view user_id) {
  for (const std::string table : {"receipts", "records", "events", "save_parts"})
    send("DELETE FROM world_npc." + table + " WHERE state = $1 AND owner = $2", user_id);
}

void PostgresTables::put_erasure(const Erasure& erasure) {
  send(
      "INSERT INTO world_npc.erasures VALUES($1, $2, $3, $4) "
      "ON CONFLICT(state, resident, whole) DO UPDATE SET stamp = $4",
      erasure.resident, erasure.is_whole, erasure.stamp);
}

std::vector<Erasure> PostgresTables::erasures() {
  std::vector<Erasure> all;
  for (Rows rows = query("SELECT resident, whole, stamp FROM world_npc.erasures WHERE state = $1"); rows.next();)
    all.push_back({rows.integer(0), rows.flag(1), rows.integer(2)});
  return all;
}

}  // namespace world_npc::storage::postgres
