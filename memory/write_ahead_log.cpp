#include "memory/write_ahead_log.h"

#include <fstream>
#include <optional>

#include "memory/schema.h"

namespace world_npc::memory {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t kFramesBetweenCheckpoints = 1000;
constexpr const char* kAnothersLog =
    "has a -wal file beside it from another state, which would undo it. If you put a backup here, remove the -wal and "
    "-shm files; `world-npc restore` does this safely";

// Nullopt if a checkpoint was cut off so early that the file cannot be read alone.
std::optional<std::int64_t> checkpoints_in_main_file(const fs::path& path) try {
  Database alone(path, Database::Mode::main_file_alone);
  return alone.integer("PRAGMA user_version") < kFirstFormatWithSums ? 0
                                                                     : alone.integer("SELECT checkpoints FROM world");
} catch (const DatabaseError&) {
  return std::nullopt;
}

}  // namespace

bool has_log(const fs::path& path) {
  std::error_code error;
  return fs::file_size(path.string() + "-wal", error) > 0 && !error;
}

bool has_been_served(const fs::path& path) {
  constexpr int kWriteVersionOffset = 18;
  return std::ifstream(path, std::ios::binary).seekg(kWriteVersionOffset).get() == 2;
}

Result<void> check_log_belongs(const fs::path& path, Database& with_log) {
  if (has_log(path) && !has_been_served(path)) return fail(kAnothersLog);
  if (with_log.integer("PRAGMA user_version") < kFirstFormatWithSums) return {};
  if (!fs::exists(path.string() + "-wal") && with_log.integer("SELECT needs_log FROM world") != 0) {
    return fail(
        "lacks its latest writes: it was copied while it was being served, or its -wal file was removed. Make copies "
        "with `world-npc backup`, or keep what this one has with `world-npc rescue`");
  }
  const auto count = has_log(path) ? checkpoints_in_main_file(path) : std::nullopt;
  if (count && with_log.integer("SELECT ? BETWEEN log_base AND checkpoints FROM world", *count) == 0)
    return fail(kAnothersLog);
  return {};
}

Checkpoints::Checkpoints(Database& database) : database_(database) {
  database_.keep_log_on_close(database_.integer("SELECT needs_log FROM world") != 0);
}

void Checkpoints::run_if_due() {
  if (database_.log_frames() >= due_at_frames_) run(Database::Checkpoint::as_far_as_free);
}

void Checkpoints::empty_log(bool waits_for_readers) {
  run(waits_for_readers ? Database::Checkpoint::truncate : Database::Checkpoint::truncate_if_free);
}

// While the mark cannot be taken away, a log must stay to show that none has gone missing.
void Checkpoints::set_mark(const char* sql, bool is_set) {
  database_.run(sql);
  database_.keep_log_on_close(is_set);
}

void Checkpoints::run(Database::Checkpoint how) {
  set_mark("UPDATE world SET checkpoints = checkpoints + 1, needs_log = 1", true);
  const bool is_whole = database_.checkpoint(how);
  set_mark(is_whole ? "UPDATE world SET needs_log = 0, log_base = checkpoints" : "UPDATE world SET needs_log = 0",
           false);
  due_at_frames_ = database_.log_frames() + kFramesBetweenCheckpoints;
  if (!is_whole && how != Database::Checkpoint::as_far_as_free)
    throw DatabaseUnavailable("it is locked by another program, such as a backup; try again later");
}

}  // namespace world_npc::memory
