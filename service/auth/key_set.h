#pragma once

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include "service/auth/key_set_source.h"
#include "service/auth/public_keys.h"

namespace world_npc::auth {

// A provider's keys, kept up to date by a thread of its own. A read that fails changes nothing. Safe from any thread,
// and only the destructor waits.
class KeySet {
 public:
  using Snapshot = std::shared_ptr<const std::vector<PublicKey>>;

  // Begins the first read.
  KeySet(KeySetSource source, std::function<std::int64_t()> steady_ms);

  // Null until a set has been read. The same pointer for as long as the keys are the same.
  [[nodiscard]] Snapshot keys() const;

  // Reads the set again for a key that it lacks, then calls `then` on its own thread. False, and no call, if it has
  // been read too often of late, or too many are waiting.
  [[nodiscard]] bool look_for(std::string key_id, std::function<void()> then);

 private:
  struct Waiter {
    std::string key_id;
    std::function<void()> then;
    bool came_during_the_read = false;
  };

  [[nodiscard]] bool take_extra_read();
  void run(const std::stop_token& stop);
  [[nodiscard]] bool read(const std::stop_token& stop);
  void replace(std::vector<PublicKey> keys);
  [[nodiscard]] std::vector<Waiter> finish_read(bool succeeded);

  const KeySetSource source_;
  const std::function<std::int64_t()> steady_ms_;
  std::string last_error_;  // The thread's own.

  mutable std::mutex mutex_;
  std::condition_variable_any wake_;
  Snapshot keys_;
  std::vector<Waiter> waiters_;
  bool is_reading_ = false;
  std::int64_t next_read_ms_ = INT64_MIN;
  std::int64_t extra_reads_paid_off_ms_ = INT64_MIN;
  std::jthread thread_;
};

// The key that a token's `kid` means: the one with that id, or else the set's only key if either has no id.
[[nodiscard]] std::vector<PublicKey> keys_for(const KeySet::Snapshot& keys, std::string_view key_id);

}  // namespace world_npc::auth
