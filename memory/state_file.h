#pragma once

#include <filesystem>
#include <memory>
#include <string_view>

#include "base/result.h"
#include "memory/database.h"

namespace world_npc::memory {

inline constexpr std::uint32_t kApplicationId = 0x574E5043;  // "WNPC"

// For Database::Mode::read_only_uri.
[[nodiscard]] std::string file_uri(const std::filesystem::path& path);
// Whether changes to this state file are still in the write-ahead log beside it.
[[nodiscard]] bool has_log(const std::filesystem::path& path);

// A state file that has been locked, vetted and brought to the current format. Private to this folder.
class StateFile {
 public:
  // An empty path gives a database in memory.
  [[nodiscard]] static Result<std::unique_ptr<StateFile>> open(const std::filesystem::path& path,
                                                               std::string_view world_id);
  // Locks and vets a file that exists, and does not open it for use. The error follows the file's name in a sentence.
  [[nodiscard]] static Result<std::unique_ptr<StateFile>> claim(const std::filesystem::path& path,
                                                                std::string_view world_id);

  StateFile() = default;
  StateFile(const StateFile&) = delete;
  StateFile& operator=(const StateFile&) = delete;
  ~StateFile();

  [[nodiscard]] Database& database() { return *database_; }

 private:
  Result<void> lock_and_vet(const std::filesystem::path& given, std::string_view world_id);
  Result<void> open_on_disk(const std::filesystem::path& path, std::string_view world_id);

  int descriptor_ = -1;  // Holds the lock.
  std::unique_ptr<Database> database_;
};

}  // namespace world_npc::memory
