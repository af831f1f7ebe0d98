#include "storage/postgres/cluster.h"

#include <fmt/format.h>

#include "base/unique_number.h"
#include "storage/postgres/schema.h"
#include "storage/postgres/store.h"

namespace world_npc::storage::postgres {
namespace {

constexpr std::int64_t kLongestSilenceMs = 120'000;  // While the lease shows that the database is there.
constexpr std::int64_t kShortestPauseMs = 1000;

const std::string kSelectLiveNodes =
    "SELECT id, url, gateway_url, awake_worlds, takes_worlds FROM world_npc.nodes "
    "WHERE lease_until > clock_timestamp() ";

Node node_in(const Rows& row) { return {row.integer(0), row.text(1), row.text(2), row.integer(3), row.flag(4)}; }

Result<void> attempt(Pool& pool, const Pool::Use& use) try {
  pool.use([&](Connection& connection) {
    use(connection);
    connection.wait();
  });
  return {};
} catch (const DatabaseError& error) {
  return fail(std::string(error.what()));
}

}  // namespace

Cluster::Cluster(Options options, Workers& workers)
    : options_(std::move(options)),
      workers_(workers),
      pool_(std::make_unique<Pool>(options_.database_url, options_.connections,
                                   [this](std::int64_t ms) { return own_id() != 0 && ms < kLongestSilenceMs; })),
      lease_pool_(std::make_unique<Pool>(options_.database_url, 1,
                                         [this](std::int64_t ms) { return ms < options_.lease_ms / 3; })) {}

Result<std::unique_ptr<Cluster>> Cluster::join(Options options, Workers& workers) {
  if (const auto checked = Connection::check_url(options.database_url); !checked) return fail(checked.error());
  std::unique_ptr<Cluster> cluster(new Cluster(std::move(options), workers));
  Pool patient(cluster->options_.database_url, 1, [](std::int64_t ms) { return ms < kLongestSilenceMs; });
  const auto prepare = [&](Connection& connection) {
    migrate(connection);
    cluster->shared_state_ = connection.integer("SELECT id FROM world_npc.states WHERE name = '(worlds)'");
  };
  return attempt(patient, prepare)
      .and_then([&] { return cluster->renew(0, cluster->options_.self.takes_worlds); })
      .map([&] { return std::move(cluster); });
}

Cluster::~Cluster() {
  if (own_id() == 0) return;
  // If this fails, the lease runs out by itself.
  (void)attempt(*lease_pool_, [&](Connection& connection) {
    connection.send("DELETE FROM world_npc.nodes WHERE id = $1", last_id_);
  });
}

std::int64_t Cluster::own_id() const {
  const std::scoped_lock lock(mutex_);
  if (options_.clock.steady_ms() >= lease_until_ms_) lease_id_ = 0;
  return lease_id_;
}

std::shared_ptr<const std::vector<Node>> Cluster::nodes() const {
  const std::scoped_lock lock(mutex_);
  return nodes_;
}

Result<void> Cluster::renew(std::int64_t awake_worlds, bool takes_worlds) {
  const Node self{own_id(), options_.self.url, options_.self.gateway_url, awake_worlds, takes_worlds};
  return attempt(*lease_pool_, [&](Connection& connection) { renew_on(connection, self); });
}

void Cluster::renew_on(Connection& connection, const Node& self) {
  // Counted from before the asking, and a tenth short, since the two machines' clocks may not run alike.
  const std::int64_t until_ms = options_.clock.steady_ms() + options_.lease_ms * 9 / 10;
  std::int64_t id =
      self.id == 0
          ? 0
          : connection.integer(
                "UPDATE world_npc.nodes SET lease_until = clock_timestamp() + $2 * interval '1 ms', awake_worlds = $3, "
                "takes_worlds = $4 WHERE id = $1 AND lease_until > clock_timestamp() RETURNING id",
                self.id, options_.lease_ms, self.awake_worlds, self.takes_worlds);
  // An answer that comes after the lapse may have crossed another node's claim.
  if (id == 0 || own_id() == 0) {
    id = unique_number();
    connection.send("DELETE FROM world_npc.nodes WHERE id = $1", last_id_);
    connection.send("INSERT INTO world_npc.nodes VALUES($1, $2, $3, clock_timestamp() + $4 * interval '1 ms', $5, $6)",
                    id, self.url, self.gateway_url, options_.lease_ms, self.awake_worlds, self.takes_worlds);
    connection.wait();
    last_id_ = id;
  }
  auto nodes = std::make_shared<std::vector<Node>>();
  for (Rows rows = connection.query(kSelectLiveNodes + "ORDER BY id"); rows.next();) nodes->push_back(node_in(rows));
  {
    const std::scoped_lock lock(mutex_);
    nodes_ = std::move(nodes);
    if (id != self.id || lease_id_ == id) lease_id_ = id;
    lease_until_ms_ = until_ms;
  }
  connection.send(
      "DELETE FROM world_npc.nodes WHERE id IN (SELECT id FROM world_npc.nodes "
      "WHERE lease_until < clock_timestamp() FOR UPDATE SKIP LOCKED)");
  // No timeout of the server's runs while a client has stopped in the middle of what it sends or reads.
  connection.send(
      "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND "
      "usename = session_user AND application_name = convert_from($1, 'UTF8') AND xact_start IS NOT NULL AND "
      "wait_event_type = 'Client' AND state_change < clock_timestamp() - $2 * interval '1 ms'",
      std::string_view(Connection::kApplicationName), std::max(options_.lease_ms, kShortestPauseMs));
}

std::unique_ptr<Store> Cluster::open_shared() {
  return std::make_unique<PostgresStore>(
      *pool_, workers_,
      PostgresStore::Claim{.state = shared_state_,
                           .spender = options_.spender,
                           .longest_pause_ms = std::max(options_.lease_ms / 5, kShortestPauseMs),
                           .has_lapsed = [] { return false; },
                           .release = [] {}});
}

// This node's own claim may be taken again: it is one that could not be given up. A locked row is still being written.
Result<std::unique_ptr<Store>> Cluster::claim(const std::string& name) {
  return claim_by(
      "UPDATE world_npc.states SET node = $2, epoch = epoch + 1 WHERE id = ("
      "  SELECT id FROM world_npc.states WHERE name = $1 AND NOT EXISTS ("
      "    SELECT FROM world_npc.nodes WHERE nodes.id = node AND node <> $2 AND lease_until > clock_timestamp())"
      "  FOR NO KEY UPDATE SKIP LOCKED) "
      "RETURNING id, epoch, turn_count",
      name);
}

Result<std::unique_ptr<Store>> Cluster::create(const std::string& name) {
  return claim_by("INSERT INTO world_npc.states(name, node, epoch) VALUES($1, $2, 1) RETURNING id, epoch, turn_count",
                  name);
}

Result<std::unique_ptr<Store>> Cluster::claim_by(const char* sql, const std::string& name) {
  const std::int64_t node = own_id();
  if (node == 0) return fail("this node has no lease");
  if (const std::scoped_lock lock(mutex_); !claimed_.insert(name).second) return nullptr;
  const auto forget = [this, name] {
    const std::scoped_lock lock(mutex_);
    claimed_.erase(name);
  };
  Rows row(nullptr);
  const auto asked = attempt(*pool_, [&](Connection& connection) { row = connection.query(sql, name, node); });
  if (!asked || !row.next()) {
    forget();
    return asked.map([] { return std::unique_ptr<Store>(); });
  }
  const auto release = [this, forget, state = row.integer(0), epoch = row.integer(1)] {
    // If this fails, calls for the world keep coming here, and this node claims it again.
    (void)attempt(*pool_, [&](Connection& connection) {
      connection.send(
          "UPDATE world_npc.states SET node = NULL WHERE id = ("
          "SELECT id FROM world_npc.states WHERE id = $1 AND epoch = $2 FOR NO KEY UPDATE SKIP LOCKED)",
          state, epoch);
    });
    forget();
  };
  return std::make_unique<PostgresStore>(
      *pool_, workers_,
      PostgresStore::Claim{row.integer(0), row.integer(1), row.integer(2), options_.spender,
                           std::max(options_.lease_ms, kShortestPauseMs), [this, node] { return own_id() != node; },
                           release});
}

Result<void> Cluster::drop(const std::string& name) {
  return attempt(*pool_, [&](Connection& connection) {
    connection.send("BEGIN ISOLATION LEVEL READ COMMITTED");
    const std::int64_t state = connection.integer("DELETE FROM world_npc.states WHERE name = $1 RETURNING id", name);
    for (const char* table : kTablesOfAState)
      connection.send(fmt::format("DELETE FROM world_npc.{} WHERE state = $1", table), state);
    connection.send("COMMIT");
  });
}

Result<bool> Cluster::exists(const std::string& name) {
  bool found = false;
  const auto find = [&](Connection& connection) {
    found = connection.integer("SELECT id FROM world_npc.states WHERE name = $1", name) != 0;
  };
  return attempt(*pool_, find).map([&] { return found; });
}

Result<std::optional<Node>> Cluster::owner_of(const std::string& name) {
  std::optional<Node> owner;
  const auto find = [&](Connection& connection) {
    Rows row =
        connection.query(kSelectLiveNodes + "AND id = (SELECT node FROM world_npc.states WHERE name = $1)", name);
    if (row.next()) owner = node_in(row);
  };
  return attempt(*pool_, find).map([&] { return owner; });
}

}  // namespace world_npc::storage::postgres
