#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runtime/core/core.h"
#include "runtime/core/expiring.h"

namespace world_npc::runtime {

// Keeps in the world only the accounts and flags of residents who are on a map, have a task or a promise, or were
// lately asked for. The rest stay on disk.
class ResidentCache {
 public:
  static constexpr std::int64_t kIdleMs = 60'000;
  static constexpr std::size_t kMaxIdle = 10'000;
  using Then = std::function<void(const Answer<>& loaded)>;

  explicit ResidentCache(Core& core);

  // Calls `then` once the world has these residents' records: at once if it has. One resident's calls keep their order.
  void load(std::vector<std::string> user_ids, Then then);
  // After a load that failed, some may have been read all the same.
  [[nodiscard]] bool is_loaded(const std::string& user_id) const;
  // They have left their map.
  void release(const std::string& user_id);
  // Stored records are being changed other than through the world, so those now being read must be read again.
  void read_again() { ++generation_; }
  void expire();

 private:
  struct Entry {
    bool is_loaded = false;
    int waiting_calls = 0;
  };

  void read(const std::vector<std::string>& user_ids, const Then& then);
  void unload(std::vector<std::string> user_ids);

  Core& core_;
  StringMap<Entry> entries_;
  Expiring idle_{kIdleMs};
  std::uint64_t generation_ = 0;
  std::int64_t next_expiry_ms_ = 0;
};

}  // namespace world_npc::runtime
