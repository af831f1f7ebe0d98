#pragma once

#include <condition_variable>
#include <mutex>

#include "storage/postgres/connection.h"

namespace world_npc::storage::postgres {

// A few connections, made when they are first needed. Safe from any thread.
class Pool {
 public:
  using Use = std::function<void(Connection&)>;

  Pool(std::string url, std::size_t size, Connection::Patience patience)
      : url_(std::move(url)), patience_(std::move(patience)), free_places_(size) {}

  // Runs both on one connection. If either throws, that is closed, which ends any transaction, and the error is passed
  // on. `first` may run twice, since a connection that has lain idle shows only when used that the server has gone.
  void use(const Use& first, const Use& rest = {});

 private:
  std::string url_;
  Connection::Patience patience_;
  std::mutex mutex_;
  std::condition_variable freed_;
  std::size_t free_places_;
  std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace world_npc::storage::postgres
