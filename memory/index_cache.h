#pragma once

#include <atomic>
#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "memory/turn_index.h"
#include "storage/tables.h"

namespace world_npc::memory {

// Keeps the search indexes that were used last, of all of a process's worlds. Safe from any thread.
class IndexCache {
 public:
  // Room for the default STORED_TURNS, and for the turns that indexes still hold after they have been dropped.
  static constexpr std::size_t kMaxBytes = std::size_t{256} << 20;

  struct Key {
    std::uintptr_t world = 0;
    std::string user_id;
    storage::TalkId talk{};
    bool with_private = false;

    friend auto operator<=>(const Key&, const Key&) = default;
  };

  struct Entry {
    const Key key;
    const std::int64_t first_number;
    TurnIndex index;  // Only its language may be read without the mutex.
    std::mutex mutex;
    std::atomic<std::int64_t> last_number = 0;  // As of the last search.
  };

  explicit IndexCache(std::size_t max_bytes = kMaxBytes) : max_bytes_(max_bytes) {}

  // Empty if it is new, if it was in another language, or if a third of what it held is no longer stored.
  [[nodiscard]] std::shared_ptr<Entry> use(const Key& key, std::int64_t oldest_turn, const Language& language);
  // After turns are added to it, with its mutex held. Others go if there is no longer room.
  void note_growth(const Entry& entry);
  // An empty `user_id` means everyone.
  void drop(std::uintptr_t world, const std::string& user_id);

  [[nodiscard]] std::size_t bytes() const;

 private:
  struct Held {
    std::shared_ptr<Entry> entry;
    std::size_t bytes = 0;
  };
  using ByKey = std::map<Key, std::list<Held>::iterator>;

  void weigh(Held& held, std::size_t index_bytes);
  ByKey::iterator erase(ByKey::iterator found);

  std::size_t max_bytes_;
  mutable std::mutex mutex_;
  std::list<Held> held_;  // The latest first.
  ByKey by_key_;
  std::size_t bytes_ = 0;
};

}  // namespace world_npc::memory
