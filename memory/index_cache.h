#pragma once

#include <atomic>
#include <list>
#include <memory>
#include <mutex>

#include "memory/turn_index.h"
#include "storage/tables.h"

namespace world_npc::memory {

// Keeps the search indexes that were used last. Safe from any thread. Private to this folder.
class IndexCache {
 public:
  static constexpr std::size_t kMaxIndexes = 128;

  struct Entry {
    const std::string user_id;
    const storage::TalkId talk;
    const bool with_private;
    const std::int64_t first_number;
    TurnIndex index;  // Only its language may be read without the mutex.
    std::mutex mutex;
    // As of the last search.
    std::atomic<std::int64_t> last_number = 0;
    std::atomic<std::size_t> size = 0;
  };

  explicit IndexCache(std::size_t max_turns) : max_turns_(max_turns) {}

  // Empty if it is new, if it was in another language, or if most of what it held is no longer stored.
  [[nodiscard]] std::shared_ptr<Entry> use(const Pair& pair, const storage::Talk& talk, bool with_private,
                                           const Language& language);
  void drop(std::string_view user_id);

 private:
  std::size_t max_turns_;
  std::mutex mutex_;
  std::list<std::shared_ptr<Entry>> entries_;  // The latest first.
};

}  // namespace world_npc::memory
