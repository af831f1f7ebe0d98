#pragma once

#include <cstdint>
#include <mutex>
#include <string>

#include "base/string_map.h"

namespace world_npc::model {

// What other processes have spent or reserved against the same limits, as last read, by SpendRecord's keys. It holds
// one day. Safe from any thread.
class SpentElsewhere {
 public:
  void set(std::int64_t utc_day, const std::string& key, std::int64_t tokens);
  [[nodiscard]] std::int64_t tokens(std::int64_t utc_day, const std::string& key) const;
  [[nodiscard]] std::int64_t worlds(std::int64_t utc_day) const;

 private:
  mutable std::mutex mutex_;
  std::int64_t utc_day_ = 0;
  StringMap<std::int64_t> tokens_;
  std::int64_t worlds_ = 0;
};

}  // namespace world_npc::model
