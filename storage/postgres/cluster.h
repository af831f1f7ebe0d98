#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <set>

#include "base/clock.h"
#include "base/workers.h"
#include "storage/store.h"

namespace world_npc::storage::postgres {

class Connection;
class Pool;

// One process of those that share the database.
struct Node {
  std::int64_t id = 0;  // A new one for each lease.
  std::string url;
  std::string gateway_url;
  std::int64_t awake_worlds = 0;
  bool takes_worlds = false;
};

// This node's place among them: its lease, and its claims on states. A state is all that one world stores, and has at
// most one owner. Safe from any thread. Each error is the database's, and holds no password.
class Cluster {
 public:
  static constexpr std::string_view kMatchesState = "(matches)";  // It always exists.

  struct Options {
    std::string database_url;
    std::size_t connections = 8;  // And one for the lease.
    std::int64_t lease_ms = 10'000;
    Node self;
    std::int64_t spender = 0;  // Marks this process's rows of spending.
    Clock clock;
  };

  // Brings the schema up to date, and takes a lease. `workers` must outlive it, and it must outlive its stores.
  [[nodiscard]] static Result<std::unique_ptr<Cluster>> join(Options options, Workers& workers);
  // Gives the lease up.
  ~Cluster();

  // Call it several times in each lease, from one thread at a time. After a lapse it takes a new lease, under which
  // this node owns nothing.
  Result<void> renew(std::int64_t awake_worlds, bool takes_worlds);
  // 0 from a little before the database would say that the lease has run out.
  [[nodiscard]] std::int64_t own_id() const;
  // Those with a lease, at the last renewal.
  [[nodiscard]] std::shared_ptr<const std::vector<Node>> nodes() const;

  // The list of worlds and the spending, which every node writes.
  [[nodiscard]] std::unique_ptr<Store> open_shared();
  // Null if it has an owner, or there is none of that name. Destroying the store gives the claim up.
  [[nodiscard]] Result<std::unique_ptr<Store>> claim(const std::string& name);
  // An empty one, claimed.
  [[nodiscard]] Result<std::unique_ptr<Store>> create(const std::string& name);
  // Deletes it, whoever owns it.
  [[nodiscard]] Result<void> drop(const std::string& name);
  [[nodiscard]] Result<bool> exists(const std::string& name);
  [[nodiscard]] Result<std::optional<Node>> owner_of(const std::string& name);

 private:
  Cluster(Options options, Workers& workers);

  [[nodiscard]] Result<std::unique_ptr<Store>> claim_by(const char* sql, const std::string& name);
  void renew_on(Connection& connection, const Node& self);

  Options options_;
  Workers& workers_;
  std::unique_ptr<Pool> pool_;
  std::unique_ptr<Pool> lease_pool_;  // Its own, so that no slow write can cost the lease.
  std::int64_t shared_state_ = 0;

  mutable std::mutex mutex_;
  mutable std::int64_t lease_id_ = 0;  // It stays 0 once a lapse has been seen.
  std::int64_t last_id_ = 0;
  std::int64_t lease_until_ms_ = 0;
  std::shared_ptr<const std::vector<Node>> nodes_;
  std::set<std::string> claimed_;
};

}  // namespace world_npc::storage::postgres
