#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "base/result.h"
#include "memory/database.h"

namespace world_npc::memory {

// A state file that has been locked, vetted and brought to the current format. Private to this folder.
class StateFile {
 public:
  // An empty path gives a database in memory.
  [[nodiscard]] static Result<std::unique_ptr<StateFile>> open(const std::filesystem::path& path,
                                                               std::string_view world_id);
  StateFile() = default;
  StateFile(const StateFile&) = delete;
  StateFile& operator=(const StateFile&) = delete;
  ~StateFile();

  [[nodiscard]] Database& database() { return *database_; }

 private:
  Result<void> open_on_disk(const std::filesystem::path& path, std::string_view world_id);

  int descriptor_ = -1;  // Holds the lock.
  std::unique_ptr<Database> database_;
};

}  // namespace world_npc::memory
