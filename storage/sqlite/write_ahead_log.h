#pragma once

#include <cstdint>
#include <filesystem>

#include "base/result.h"
#include "storage/sqlite/database.h"

// SQLite keeps the latest writes in a -wal file, and never asks whether that file is missing or is another's. So each
// checkpoint leaves a mark in the main file that the log alone takes away, and a count that the log must follow on
// from. Private to this folder.
namespace world_npc::storage::sqlite {

// Whether changes to this state file are still in the log beside it.
[[nodiscard]] bool has_log(const std::filesystem::path& path);

// Serving a file puts it in WAL mode for good, and a copy is taken out of it. That tells the two apart.
[[nodiscard]] bool has_been_served(const std::filesystem::path& path);

// SQLite takes a damaged frame for the end of the log, and silently drops every write after it. The error is the cause.
// Not while the file is open.
[[nodiscard]] Result<void> check_log_is_whole(const std::filesystem::path& path);

// `with_log` reads the file at `path`, of any format. The error follows the file's name in a sentence.
[[nodiscard]] Result<void> check_log_belongs(const std::filesystem::path& path, Database& with_log);

// Takes over from SQLite's own checkpoints.
class Checkpoints {
 public:
  explicit Checkpoints(Database& database);

  // After a commit.
  void run_if_due();
  // Moves the log into the main file, and cuts it to a page that holds no one's words.
  void empty_log(bool waits_for_readers = true);
  [[nodiscard]] bool last_was_whole() const { return last_was_whole_; }

 private:
  void run(Database::Checkpoint how);
  void set_mark(const char* sql, bool is_set);

  Database& database_;
  std::int64_t due_at_frames_ = 0;
  bool last_was_whole_ = false;
};

}  // namespace world_npc::storage::sqlite
