#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "base/result.h"
#include "storage/sqlite/database.h"
#include "storage/sqlite/write_ahead_log.h"

namespace world_npc::storage::sqlite {

// What follows a damaged file's name in a sentence.
[[nodiscard]] std::string describe_damage(std::string_view cause);

// Whether a process has it locked for serving.
[[nodiscard]] bool is_being_served(const std::filesystem::path& path);

// Whether it is empty or begins as one does, sound or not.
[[nodiscard]] bool looks_like_a_state_file(const std::filesystem::path& path);

// A state file that has been locked, vetted and brought to the current format. Private to this folder.
class StateFile {
 public:
  // An empty path gives a database in memory.
  [[nodiscard]] static Result<std::unique_ptr<StateFile>> open(const std::filesystem::path& path,
                                                               std::string_view world_id);
  // Locks and vets a file that exists, and does not open it for use. The error follows the file's name in a sentence.
  [[nodiscard]] static Result<std::unique_ptr<StateFile>> claim(const std::filesystem::path& path,
                                                                std::string_view world_id);

  // Only locks it.
  [[nodiscard]] static Result<std::unique_ptr<StateFile>> lock(const std::filesystem::path& path);

  StateFile() = default;
  StateFile(const StateFile&) = delete;
  StateFile& operator=(const StateFile&) = delete;
  ~StateFile();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] Database& database() { return *database_; }
  // Why it could not be written when it was opened, if so. It then serves reads until reconnect() succeeds.
  [[nodiscard]] const std::string& unwritable() const { return unwritable_; }

  // These throw DatabaseError.
  void reconnect();
  void after_commit();
  // Checks the next few hundred pages.
  void patrol();
  // See Checkpoints.
  void empty_log(bool waits_for_readers = true);

 private:
  Result<void> take_lock(const std::filesystem::path& given);
  Result<void> lock_and_vet(const std::filesystem::path& given, std::string_view world_id);
  Result<void> open_on_disk(const std::filesystem::path& path, std::string_view world_id);

  void connect(bool shares);

  std::filesystem::path path_;
  std::string world_id_;
  std::string unwritable_;
  bool is_sealed_ = true;  // Not if an older format, a copy or another program has left pages without their sums.
  std::int64_t patrolled_pages_ = 0;
  int descriptor_ = -1;  // Holds the lock.
  std::optional<Database> database_;
  std::optional<Checkpoints> checkpoints_;
};

}  // namespace world_npc::storage::sqlite
