#include "storage/sqlite/write_ahead_log.h"

#include <bit>
#include <fstream>
#include <optional>

#include <fmt/format.h>

#include "storage/sqlite/pages.h"
#include "storage/sqlite/schema.h"

namespace world_npc::storage::sqlite {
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

// The layout is that of https://sqlite.org/walformat.html.
constexpr std::size_t kHeaderBytes = 32;
constexpr std::size_t kFrameHeaderBytes = 24;

std::uint32_t word_at(std::string_view bytes, std::size_t at, bool is_big_endian = true) {
  std::uint32_t word = 0;
  for (std::size_t i = 0; i < 4; ++i)
    word = word << 8 | static_cast<unsigned char>(bytes[at + (is_big_endian ? i : 3 - i)]);
  return word;
}

struct LogSum {
  bool is_big_endian = false;
  std::uint32_t first = 0;
  std::uint32_t second = 0;

  void add(std::string_view bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += 8) {
      first += word_at(bytes, at, is_big_endian) + second;
      second += word_at(bytes, at + 4, is_big_endian) + first;
    }
  }
  [[nodiscard]] bool is_at(std::string_view bytes, std::size_t at) const {
    return first == word_at(bytes, at) && second == word_at(bytes, at + 4);
  }
};

// The -shm file counts the frames that were committed. After a power cut it may be behind, but never ahead.
std::int64_t frames_in_index(const fs::path& path, std::string_view salt) {
  std::string index(40, '\0');
  std::ifstream(path.string() + "-shm", std::ios::binary).read(index.data(), std::ssize(index));
  return index.substr(32) == salt ? word_at(index, 16, std::endian::native == std::endian::big) : 0;
}

}  // namespace

Result<void> check_log_is_whole(const fs::path& path) {
  std::ifstream log(path.string() + "-wal", std::ios::binary);
  std::string header(kHeaderBytes, '\0');
  if (!log.read(header.data(), std::ssize(header))) return {};
  LogSum sum{(word_at(header, 0) & 1) != 0};
  sum.add(header.substr(0, 24));
  if (!sum.is_at(header, 24)) return fail("the start of its -wal file is not as it was written");
  const std::string salt = header.substr(16, 8);
  std::int64_t sound = 0;
  std::int64_t last_commit = 0;
  std::int64_t answered = frames_in_index(path, salt);
  std::string frame(kFrameHeaderBytes + kPageBytes, '\0');
  for (std::int64_t number = 1; log.read(frame.data(), std::ssize(frame)); ++number) {
    if (frame.substr(8, 8) != salt) continue;
    sum.add(frame.substr(0, 8));
    sum.add(std::string_view(frame).substr(kFrameHeaderBytes));
    if (sound == number - 1 && sum.is_at(frame, 16)) sound = number;
    // The last commit may have been cut off, but the one before it was on disk.
    if (word_at(frame, 4) != 0) answered = std::max(answered, std::exchange(last_commit, number));
  }
  if (sound >= answered) return {};
  return fail(fmt::format("frame {} of its -wal file is not as it was written, and the writes from there on are lost",
                          sound + 1));
}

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
  if (!has_log(path) && with_log.integer("SELECT needs_log FROM world") != 0) {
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
  run(waits_for_readers ? Database::Checkpoint::whole : Database::Checkpoint::whole_if_free);
}

// While the mark cannot be taken away, a log must stay to show that none has gone missing.
void Checkpoints::set_mark(const char* sql, bool is_set) {
  database_.run(sql);
  database_.keep_log_on_close(is_set);
}

void Checkpoints::run(Database::Checkpoint how) {
  set_mark("UPDATE world SET checkpoints = checkpoints + 1, needs_log = 1", true);
  const bool is_whole = last_was_whole_ = database_.checkpoint(how);
  // The next write starts the log afresh, and cuts it to this size. It is never empty, so an empty one has been lost.
  database_.execute(how == Database::Checkpoint::as_far_as_free ? "PRAGMA journal_size_limit = 16777216"
                                                                : "PRAGMA journal_size_limit = 0");
  set_mark(is_whole ? "UPDATE world SET needs_log = 0, log_base = checkpoints" : "UPDATE world SET needs_log = 0",
           false);
  due_at_frames_ = database_.log_frames() + kFramesBetweenCheckpoints;
  if (!is_whole && how != Database::Checkpoint::as_far_as_free)
    throw DatabaseUnavailable("it is locked by another program, such as a backup; try again later");
}

}  // namespace world_npc::storage::sqlite
