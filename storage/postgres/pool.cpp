#include "storage/postgres/pool.h"

namespace world_npc::storage::postgres {

void Pool::use(const Use& first, const Use& rest) {
  std::unique_ptr<Connection> connection;
  {
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return free_places_ > 0; });
    --free_places_;
    if (!idle_.empty()) {
      connection = std::move(idle_.back());
      idle_.pop_back();
    }
  }
  bool is_sound = false;
  const auto give_back = [&](Pool* /*this*/) {
    const std::scoped_lock lock(mutex_);
    if (is_sound) idle_.push_back(std::move(connection));
    ++free_places_;
    freed_.notify_one();
  };
  const std::unique_ptr<Pool, decltype(give_back)> place(this, give_back);

  try {
    if (connection) first(*connection);
  } catch (const DatabaseError&) {
    connection.reset();
  }
  if (!connection) {
    // Each would otherwise wait out its own try while the database is away.
    if (!patience_(0)) throw DatabaseError("the database does not answer");
    connection = std::make_unique<Connection>(url_, patience_);
    first(*connection);
  }
  if (rest) rest(*connection);
  connection->wait();
  is_sound = true;
}

}  // namespace world_npc::storage::postgres
