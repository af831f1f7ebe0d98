#include "storage/sqlite/state_file.h"

#include <array>
#include <cerrno>
#include <fstream>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "storage/sqlite/pages.h"
#include "storage/sqlite/schema.h"

namespace world_npc::storage::sqlite {
namespace {

namespace fs = std::filesystem;

// The rest of a larger file is checked as it is read, and by the patrol.
constexpr std::int64_t kPagesCheckedAtTheStart = (16 << 20) / kPageBytes;
constexpr std::int64_t kPagesInAPatrol = 256;
constexpr std::size_t kApplicationIdOffset = 68;
constexpr std::string_view kHeaderText = "SQLite format 3";

std::string last_system_error() { return std::generic_category().message(errno); }

// One byte that SQLite never locks, so that readers still get in. The lock belongs to the descriptor.
constexpr struct flock kFirstByte{.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_len = 1};

Result<void> lock_first_byte(int descriptor) {
  if (fcntl(descriptor, F_OFD_SETLK, &kFirstByte) == 0) return {};
  if (errno != EAGAIN && errno != EACCES) return fail("cannot be locked: " + last_system_error());
  return fail("is in use by another world-npc process; stop that one, or choose another file with --state");
}

// Gives whether the file is shorter than its header says.
Result<bool> vet_header(int descriptor, std::uintmax_t file_bytes, bool has_log) {
  std::array<char, 100> header{};
  if (pread(descriptor, header.data(), header.size(), 0) < 0) return fail("cannot be read: " + last_system_error());
  const auto number_at = [&](std::size_t at, std::size_t size) {
    std::uintmax_t number = 0;
    for (std::size_t i = at; i < at + size; ++i) number = number << 8 | static_cast<unsigned char>(header[i]);
    return number;
  };
  const bool is_sqlite = std::string_view(header.data(), 15) == kHeaderText;
  if (is_sqlite && file_bytes < header.size()) return fail(describe_damage("it is cut short"));
  if (!is_sqlite || number_at(kApplicationIdOffset, 4) != kApplicationId) return fail("is not a world-npc state file");
  // With a log, a short file may only be a checkpoint that a crash interrupted.
  const bool is_short = file_bytes < number_at(16, 2) * number_at(28, 4);
  if (is_short && !has_log) return fail(describe_damage("it is cut short"));
  return is_short;
}

Result<void> vet_contents(const fs::path& path, bool is_trusted, std::string_view world_id) try {
  Database database(path, Database::Mode::read_only_unshared);
  const std::int64_t format = database.integer("PRAGMA user_version");
  if (format > kFormat) {
    return fail(fmt::format("has format {}, from a newer world-npc; this one reads up to format {}", format, kFormat));
  }
  if (format == 0) return {};
  if (Rows world = database.query("SELECT id FROM world"); format < 0 || !world.next()) {
    return fail(describe_damage("it names no world"));
  } else if (world.text(0) != world_id) {
    return fail(fmt::format(R"(belongs to the world "{}", not "{}"; choose another file with --state)", world.text(0),
                            world_id));
  }
  if (auto belongs = check_log_belongs(path, database); !belongs) return belongs;
  // Rewriting such a file would seal damage in.
  if (!is_trusted || format < kFormat) check_whole(database);
  return {};
} catch (const DatabaseUnavailable& error) {
  return fail(fmt::format("cannot be read: {}", error.what()));
} catch (const DatabaseError& error) {
  return fail(describe_damage(error.what()));
}

Result<void> vet(int descriptor, const fs::path& path, bool is_sealed, std::string_view world_id) {
  const std::uintmax_t file_bytes = fs::file_size(path);
  if (file_bytes == 0) return has_log(path) ? fail(describe_damage("it is cut short")) : Result<void>();
  const auto is_short = vet_header(descriptor, file_bytes, has_log(path));
  if (!is_short) return fail(is_short.error());
  return check_log_is_whole(path).map_error(describe_damage).and_then([&] {
    return vet_contents(path, is_sealed && !*is_short, world_id);
  });
}

}  // namespace

bool is_being_served(const fs::path& path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  struct flock holder = kFirstByte;
  const bool is_locked = fcntl(descriptor, F_OFD_GETLK, &holder) == 0 && holder.l_type != F_UNLCK;
  close(descriptor);
  return is_locked;
}

bool looks_like_a_state_file(const fs::path& path) {
  std::string start(kHeaderText.size(), '\0');
  std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
  if (start != kHeaderText) return start.find_first_not_of('\0') == std::string::npos;
  std::array<char, 4> id{};
  std::ifstream(path, std::ios::binary).seekg(kApplicationIdOffset).read(id.data(), id.size());
  return std::string_view(id.data(), id.size()) == "WNPC";
}

std::string describe_damage(std::string_view cause) {
  return fmt::format(
      "is damaged: {}. Put a backup in its place with `world-npc restore`, or keep what is sound with "
      "`world-npc rescue`",
      cause);
}

Result<std::unique_ptr<StateFile>> StateFile::lock(const fs::path& path) {
  auto file = std::make_unique<StateFile>();
  return file->take_lock(path).map([&] { return std::move(file); });
}

Result<std::unique_ptr<StateFile>> StateFile::claim(const fs::path& path, std::string_view world_id) {
  auto file = std::make_unique<StateFile>();
  return file->lock_and_vet(path, world_id).map([&] { return std::move(file); });
}

Result<std::unique_ptr<StateFile>> StateFile::open(const fs::path& path, std::string_view world_id) {
  auto file = std::make_unique<StateFile>();
  Result<void> opened;
  try {
    if (path.empty()) {
      file->database_.emplace(Database::kInMemory).execute("PRAGMA secure_delete = ON");
      migrate(*file->database_, world_id);
    } else {
      opened = file->open_on_disk(path, world_id);
    }
  } catch (const std::runtime_error& error) {
    opened = fail(fmt::format("cannot be opened: {}", error.what()));
  }
  if (!opened) return fail(fmt::format("the state file {} {}", path.string(), opened.error()));
  return file;
}

Result<void> StateFile::take_lock(const fs::path& given) {
  std::error_code error;
  fs::create_directories(fs::absolute(given).parent_path(), error);
  if (error) return fail("cannot be made, as its folder cannot: " + error.message());
  const bool exists = fs::exists(given, error);
  if (exists && !fs::is_regular_file(given, error)) return fail("is a folder or a device, not a file");
  if (!exists && has_log(given))
    return fail("is missing, though its -wal file is there; put it back, or remove that too");
  descriptor_ = ::open(given.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor_ < 0) return fail("cannot be opened for writing: " + last_system_error());
  // SQLite keeps its log beside the file that a link leads to.
  path_ = fs::canonical(given);
  return lock_first_byte(descriptor_);
}

Result<void> StateFile::lock_and_vet(const fs::path& given, std::string_view world_id) {
  return take_lock(given).and_then([&] {
    is_sealed_ = unsealed_pages(descriptor_, 1, kPagesCheckedAtTheStart).empty();
    return vet(descriptor_, path_, is_sealed_, world_id);
  });
}

Result<void> StateFile::open_on_disk(const fs::path& given, std::string_view world_id) {
  if (auto verdict = lock_and_vet(given, world_id); !verdict) return verdict;
  world_id_ = world_id;
  std::error_code error;
  // This fails for a file that is shared with its owner's consent, which is no reason to stop.
  fs::permissions(path_, fs::perms::owner_read | fs::perms::owner_write, error);
  try {
    reconnect();
  } catch (const DatabaseUnavailable& cause) {
    if (!checkpoints_) throw;
    unwritable_ = cause.what();
  }
  return {};
}

// Sharing the file takes a -shm file, which a full disk has no room for.
void StateFile::connect(bool shares) {
  checkpoints_.reset();
  if (database_) database_->reopen();
  Database& database = database_ ? *database_ : database_.emplace(path_);
  database.keep_log_on_close(true);
  if (!shares) database.execute("PRAGMA locking_mode = EXCLUSIVE");
  database.guard_pages();
  // The mark is one write of one page, so a crash while the file is made leaves it empty or ours.
  if (fs::file_size(path_) == 0)
    database.execute(fmt::format("PRAGMA journal_mode = MEMORY; PRAGMA application_id = {}", kApplicationId));
  if (shares) {
    if (Rows mode = database.query("PRAGMA journal_mode = WAL"); !mode.next() || mode.text(0) != "wal" || mode.next())
      throw DatabaseError("it is on a file system that cannot hold a write-ahead log");
  }
  database.execute("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA cache_size = -8192");
  migrate(database, world_id_);
  checkpoints_.emplace(database);
  if (is_sealed_) database.check_pages();
}

void StateFile::reconnect() {
  try {
    connect(true);
  } catch (const DatabaseUnavailable&) {
    connect(false);
    throw;
  }
  // Rewrites every page.
  if (!is_sealed_) database_->execute("PRAGMA temp_store = FILE; VACUUM; PRAGMA temp_store = MEMORY");
  // This also finishes an erase that a crash cut off.
  empty_log();
  is_sealed_ = true;
  database_->check_pages();
  unwritable_.clear();
}

void StateFile::after_commit() {
  if (checkpoints_) checkpoints_->run_if_due();
}

void StateFile::patrol() {
  // Part of a checkpoint may leave gaps in the main file.
  if (!checkpoints_ || !is_sealed_ || !checkpoints_->last_was_whole()) return;
  const auto pages = static_cast<std::int64_t>(fs::file_size(path_) / kPageBytes);
  // A run starts anywhere, so that a service which restarts often still covers a large file.
  if (patrolled_pages_ == 0) patrolled_pages_ = database_->integer("SELECT abs(random() % ?)", pages);
  const std::int64_t first = patrolled_pages_ % pages + 1;
  patrolled_pages_ += std::min(kPagesInAPatrol, pages + 1 - first);
  const auto unsealed = unsealed_pages(descriptor_, first, kPagesInAPatrol);
  if (!unsealed.empty()) throw DatabaseDamaged(describe_unsealed(unsealed[0]));
}

void StateFile::empty_log(bool waits_for_readers) {
  if (checkpoints_) checkpoints_->empty_log(waits_for_readers);
}

StateFile::~StateFile() {
  // Closing any descriptor of a file drops the process's locks on it, so SQLite goes first.
  database_.reset();
  if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace world_npc::storage::sqlite
