#include "memory/backup.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <system_error>

#include <fmt/format.h>

#include "memory/state_file.h"

namespace world_npc::memory {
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

// A file beside the copy that only its owner can read. It is removed unless it has been renamed.
class Draft {
 public:
  explicit Draft(const fs::path& copy) : path_(copy.string() + ".part-XXXXXX") {
    fs::create_directories(copy.parent_path());
    const int descriptor = mkstemp(path_.data());
    if (descriptor < 0) throw_last_error();
    close(descriptor);
  }
  ~Draft() { unlink(path_.c_str()); }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
};

Result<std::string> world_of(Database& database) try {
  if (database.integer("PRAGMA application_id") != kApplicationId) return fail("is not a world-npc state file");
  Rows world = database.query("SELECT id FROM world");
  if (!world.next()) return fail("is damaged");
  return world.text(0);
} catch (const DatabaseUnavailable& error) {
  return fail(fmt::format("cannot be read: {}", error.what()));
} catch (const DatabaseError& error) {
  return fail(fmt::format("is damaged, or is not a world-npc state file ({})", error.what()));
}

void write_draft(Database& source, const Draft& draft) {
  Database target(draft.path());
  // The server cannot finish an erase while the source is being read, so the wait for the disk comes afterwards.
  target.script("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF");
  target.copy_from(source);
}

// Serving a file puts it in WAL mode for good, and a copy is taken out of it. That tells the two apart.
void mark_as_copy(const Draft& draft) { Database(draft.path()).script("PRAGMA journal_mode = DELETE"); }

bool has_been_served(const fs::path& file) {
  constexpr int kWriteVersionOffset = 18;
  return std::ifstream(file, std::ios::binary).seekg(kWriteVersionOffset).get() == 2;
}

bool is_sound(const Draft& draft) {
  Database written(file_uri(draft.path()) + "?immutable=1", Database::Mode::read_only_uri);
  return written.integer("SELECT quick_check = 'ok' FROM pragma_quick_check(1)") != 0;
}

}  // namespace

Result<void> back_up(const fs::path& state, const fs::path& copy) try {
  const auto refuse = [](const fs::path& file, std::string_view why) {
    return fail(fmt::format("{} {}", file.string(), why));
  };
  if (!fs::is_regular_file(state)) return refuse(state, "does not exist; name the state file with --state");
  const fs::path target = fs::weakly_canonical(fs::absolute(copy));
  const bool replaces = fs::exists(target);
  if (replaces && fs::equivalent(state, target)) return refuse(copy, "is the state file itself; name the copy to make");

  Database source(file_uri(fs::canonical(state)), Database::Mode::read_only_uri);
  const auto world_id = world_of(source);
  if (!world_id) return refuse(state, world_id.error());
  const auto claimed = replaces ? StateFile::claim(target, *world_id) : nullptr;
  if (!claimed) return refuse(copy, "is left as it was, because it " + claimed.error());
  if (has_been_served(target))
    return refuse(copy, "is left as it was, because it has been served, and is no mere copy");
  // SQLite would lay that log over the copy.
  if (has_log(target)) return refuse(copy, "has a -wal file beside it, from being served; name another copy");

  const Draft draft(target);
  write_draft(source, draft);
  if (!is_sound(draft)) return refuse(state, "is damaged, and was not copied");
  mark_as_copy(draft);
  sync_to_disk(draft.path());
  fs::rename(draft.path(), target);
  sync_to_disk(target.parent_path());
  return {};
} catch (const std::runtime_error& error) {
  return fail(fmt::format("cannot copy {} to {}: {}", state.string(), copy.string(), error.what()));
}

}  // namespace world_npc::memory
