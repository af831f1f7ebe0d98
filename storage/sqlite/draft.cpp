#include "storage/sqlite/draft.h"

#include <system_error>

#include <fcntl.h>
#include <unistd.h>

#include "storage/sqlite/schema.h"

namespace world_npc::storage::sqlite {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void throw_last_error() { throw std::system_error(errno, std::generic_category()); }

void sync_to_disk(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) throw_last_error();
  const int error = fsync(descriptor) == 0 ? 0 : errno;
  close(descriptor);
  if (error != 0) throw std::system_error(error, std::generic_category());
}

}  // namespace

Draft::Draft(fs::path target) : target_(std::move(target)), path_(target_.string() + ".part-XXXXXX") {
  fs::create_directories(target_.parent_path());
  const int descriptor = mkstemp(path_.data());
  if (descriptor < 0) throw_last_error();
  close(descriptor);
}

Draft::~Draft() {
  for (const char* suffix : {"", "-wal", "-shm"}) unlink((path_ + suffix).c_str());
}

void Draft::mark_as_copy() const {
  Database database(path_);
  database.execute("PRAGMA journal_mode = DELETE");
  if (database.integer("PRAGMA user_version") >= kFirstFormatWithSums) database.run("UPDATE world SET needs_log = 0");
}

void Draft::publish() const {
  mark_as_copy();
  sync_to_disk(path_);
  fs::rename(path_, target_);
  sync_to_disk(target_.parent_path());
}

}  // namespace world_npc::storage::sqlite
