#pragma once

#include <algorithm>
#include <cstdint>
#include <list>
#include <optional>
#include <string>

#include "base/string_map.h"
#include "base/time.h"

namespace world_npc::runtime {

// Keys that each last the same time from when they were last touched. Every call takes constant time.
class Expiring {
 public:
  explicit Expiring(std::int64_t lifetime_ms) : lifetime_ms_(lifetime_ms) {}

  void touch(const std::string& key, std::int64_t now_ms) {
    const auto [entry, is_new] = index_.try_emplace(key);
    if (is_new) entry->second = order_.insert(order_.end(), {key});
    entry->second->ends_ms = now_ms + lifetime_ms_;
    order_.splice(order_.end(), order_, entry->second);
  }

  void remove(const std::string& key) {
    if (const auto entry = index_.extract(key)) order_.erase(entry.mapped());
  }

  // 0 for a key that has expired or was never touched.
  [[nodiscard]] std::int64_t left_ms(const std::string& key, std::int64_t now_ms) const {
    const auto entry = index_.find(key);
    return entry == index_.end() ? 0 : std::max<std::int64_t>(0, entry->second->ends_ms - now_ms);
  }

  [[nodiscard]] bool contains(const std::string& key) const { return index_.contains(key); }
  [[nodiscard]] std::size_t size() const { return index_.size(); }
  [[nodiscard]] std::int64_t next_ms() const { return order_.empty() ? kNever : order_.front().ends_ms; }

  std::optional<std::string> take_expired(std::int64_t now_ms) {
    if (next_ms() > now_ms) return std::nullopt;
    std::string key = order_.front().key;
    remove(key);
    return key;
  }

  void drop_expired(std::int64_t now_ms) {
    while (take_expired(now_ms)) continue;
  }

 private:
  struct Entry {
    std::string key;
    std::int64_t ends_ms = 0;
  };

  std::int64_t lifetime_ms_;
  std::list<Entry> order_;
  StringMap<std::list<Entry>::iterator> index_;
};

}  // namespace world_npc::runtime
