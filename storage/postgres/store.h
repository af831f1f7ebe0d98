#pragma once

#include "storage/postgres/pool.h"
#include "storage/postgres/tables.h"
#include "storage/queued_store.h"

namespace world_npc::storage::postgres {

// One state in the database. Each transaction first locks its row, at the epoch of this claim: so no write of an
// earlier owner lands once a later one has begun to read. Private to this folder.
class PostgresStore final : public QueuedStore {
 public:
  struct Claim {
    std::int64_t state = 0;
    std::int64_t epoch = 0;  // 0 for the state that no node owns, whose writers take turns by that lock.
    std::int64_t turns = 0;
    std::int64_t spender = 0;
    std::int64_t longest_pause_ms = 0;  // Within a transaction. The server then ends it, so that it blocks no one.
    std::function<bool()> has_lapsed;
    std::function<void()> release;  // Called last.
  };

  PostgresStore(Pool& pool, Workers& workers, Claim claim);
  ~PostgresStore() override;

  [[nodiscard]] Health health() const override;

 private:
  bool read(const Task& task) override;
  bool commit(std::span<Job> group) override;
  [[nodiscard]] std::optional<Counters> begin(Connection& connection) const;
  void note_error(std::string why, bool is_lost);

  Pool& pool_;
  Claim claim_;
  mutable std::mutex mutex_;
  Health health_;
};

}  // namespace world_npc::storage::postgres
