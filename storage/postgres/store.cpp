#include "storage/postgres/store.h"

#include <algorithm>

namespace world_npc::storage::postgres {

PostgresStore::PostgresStore(Pool& pool, Workers& workers, Claim claim)
    : QueuedStore(workers), pool_(pool), claim_(std::move(claim)), health_{.stored_turns = claim_.turns} {}

PostgresStore::~PostgresStore() {
  finish_queue();
  claim_.release();
}

Health PostgresStore::health() const {
  const std::scoped_lock lock(mutex_);
  Health health = health_;
  if (!health.is_lost && claim_.has_lapsed()) {
    health.is_lost = health.failing = true;
    health.last_error = "this node's lease has run out";
  }
  return health;
}

void PostgresStore::note_error(std::string why, bool is_lost) {
  const std::scoped_lock lock(mutex_);
  health_.last_error = std::move(why);
  health_.is_lost = is_lost;
  health_.failing = failing_;
}

bool PostgresStore::read(const Task& task) try {
  const Health now = health();
  if (now.is_lost || !task) return !now.is_lost;
  Counters counters{.turns = now.stored_turns};
  pool_.use([&](Connection& connection) {
    PostgresTables tables(connection, claim_.state, claim_.spender, counters);
    task(tables);
  });
  return true;
} catch (const std::exception& error) {
  note_error(error.what(), false);
  return false;
}

// Nullopt if the state has a later owner, or is gone.
std::optional<Counters> PostgresStore::begin(Connection& connection) const {
  connection.send("BEGIN ISOLATION LEVEL READ COMMITTED");
  // Left to choose, the server plans a statement with arrays anew each time.
  connection.send(
      "SELECT set_config('idle_in_transaction_session_timeout', $1::text, true), "
      "set_config('plan_cache_mode', 'force_generic_plan', true)",
      claim_.longest_pause_ms);
  Rows row = connection.query(
      "SELECT turn_count, last_receipt FROM world_npc.states WHERE id = $1 AND epoch = $2 FOR NO KEY UPDATE",
      claim_.state, claim_.epoch);
  return row.next() ? std::optional(Counters{row.integer(0), row.integer(1)}) : std::nullopt;
}

bool PostgresStore::commit(std::span<Job> group) {
  failing_ = true;
  if (health().is_lost) return false;
  std::optional<Counters> before;
  Counters counters;
  bool is_lost = false;
  const auto run_tasks = [&](Connection& connection) {
    is_lost = !before;
    if (is_lost) throw DatabaseError("another node has taken the world over");
    counters = *before;
    PostgresTables tables(connection, claim_.state, claim_.spender, counters);
    for (Job& job : group) {
      if (job.task) job.task(tables);
      job.ok = true;
    }
    connection.wait();
    // From here a failure may hide a commit, and only a fresh claim and load can tell.
    is_lost = claim_.epoch != 0;
    if (counters != *before) {
      connection.send("UPDATE world_npc.states SET turn_count = $2, last_receipt = $3 WHERE id = $1", claim_.state,
                      counters.turns, counters.last_receipt);
    }
    connection.send("COMMIT");
  };
  try {
    pool_.use([&](Connection& connection) { before = begin(connection); }, run_tasks);
  } catch (const std::exception& error) {
    note_error(error.what(), is_lost);
    return false;
  }
  const std::scoped_lock lock(mutex_);
  health_.failing = failing_ = false;
  health_.stored_turns = counters.turns;
  return true;
}

}  // namespace world_npc::storage::postgres
