#include "memory/state_file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

#include <fmt/format.h>

namespace world_npc::memory {
namespace {

namespace fs = std::filesystem;

// Step N turns format N into N + 1, and format 0 has no tables. Add steps; never edit one that has been released.
constexpr std::array kMigrations{R"sql(
CREATE TABLE world(id TEXT NOT NULL, turn_count INTEGER NOT NULL DEFAULT 0, probe BLOB);
CREATE TABLE records(
  kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, owner TEXT NOT NULL, UNIQUE(kind, key));
CREATE INDEX records_by_owner ON records(owner) WHERE owner <> '';
CREATE TABLE spending(
  utc_day INTEGER NOT NULL, key TEXT NOT NULL, tokens INTEGER NOT NULL, PRIMARY KEY(utc_day, key)) WITHOUT ROWID;
CREATE TABLE receipts(
  id INTEGER PRIMARY KEY, owner TEXT NOT NULL, request_id TEXT NOT NULL, answer TEXT NOT NULL,
  UNIQUE(owner, request_id));
CREATE TABLE pairs(
  id INTEGER PRIMARY KEY AUTOINCREMENT, user_id TEXT NOT NULL, npc_id TEXT NOT NULL,
  last_number INTEGER NOT NULL DEFAULT 0, UNIQUE(user_id, npc_id));
CREATE TABLE summaries(
  pair INTEGER NOT NULL, private INTEGER NOT NULL, through INTEGER NOT NULL, text TEXT NOT NULL,
  UNIQUE(pair, private));
CREATE TABLE turns(
  id INTEGER PRIMARY KEY, pair INTEGER NOT NULL, private INTEGER NOT NULL, number INTEGER NOT NULL,
  from_npc INTEGER NOT NULL, stock INTEGER NOT NULL, at INTEGER NOT NULL, said INTEGER NOT NULL, text TEXT NOT NULL,
  UNIQUE(pair, private, number));
)sql"};
constexpr std::int64_t kFormat = kMigrations.size();

constexpr const char* kDamaged = "is cut short or damaged; restore it from a backup, or move it away to start afresh";

std::string last_system_error() { return std::generic_category().message(errno); }

// One byte that SQLite never locks, so that readers still get in. The lock belongs to the descriptor.
Result<void> lock(int descriptor) {
  struct flock first_byte{};
  first_byte.l_type = F_WRLCK;
  first_byte.l_whence = SEEK_SET;
  first_byte.l_len = 1;
  if (fcntl(descriptor, F_OFD_SETLK, &first_byte) == 0) return {};
  if (errno != EAGAIN && errno != EACCES) return fail("cannot be locked: " + last_system_error());
  return fail("is in use by another world-npc process; stop that one, or choose another file with --state");
}

Result<void> vet_header(int descriptor, std::uintmax_t file_bytes, bool has_log) {
  std::array<char, 100> header{};
  if (pread(descriptor, header.data(), header.size(), 0) < 0) return fail("cannot be read: " + last_system_error());
  const auto number_at = [&](std::size_t at, std::size_t size) {
    std::uintmax_t number = 0;
    for (std::size_t i = at; i < at + size; ++i) number = number << 8 | static_cast<unsigned char>(header[i]);
    return number;
  };
  const bool is_sqlite = std::string_view(header.data(), 15) == "SQLite format 3";
  if (is_sqlite && file_bytes < header.size()) return fail(kDamaged);
  if (!is_sqlite || number_at(68, 4) != kApplicationId) return fail("is not a world-npc state file");
  // With a log, a short file may only be a checkpoint that a crash interrupted.
  if (!has_log && file_bytes < number_at(16, 2) * number_at(28, 4)) return fail(kDamaged);
  return {};
}

// A read-only connection never checkpoints, and an immutable one makes no side files.
Result<void> vet_contents(const fs::path& path, std::string_view world_id, bool has_log) try {
  Database database(file_uri(path) + (has_log ? "" : "?immutable=1"), Database::Mode::read_only_uri);
  const std::int64_t format = database.integer("PRAGMA user_version");
  if (format > kFormat) {
    return fail(fmt::format("has format {}, from a newer world-npc; this one reads up to format {}", format, kFormat));
  }
  if (format == 0) return {};
  Rows world = database.query("SELECT id FROM world");
  if (format < 0 || !world.next()) return fail(kDamaged);
  if (world.text(0) != world_id) {
    return fail(fmt::format(R"(belongs to the world "{}", not "{}"; choose another file with --state)", world.text(0),
                            world_id));
  }
  if (has_log && database.integer("SELECT quick_check = 'ok' FROM pragma_quick_check(1)") == 0) return fail(kDamaged);
  return {};
} catch (const DatabaseUnavailable& error) {
  return fail(fmt::format("cannot be read: {}", error.what()));
} catch (const DatabaseError& error) {
  return fail(fmt::format("{} ({})", kDamaged, error.what()));
}

Result<void> vet(int descriptor, const fs::path& path, std::uintmax_t file_bytes, std::string_view world_id) {
  std::error_code error;
  const bool has_log = memory::has_log(path);
  if (file_bytes == 0) return has_log ? Result<void>(fail(kDamaged)) : Result<void>();
  if (auto header = vet_header(descriptor, file_bytes, has_log); !header) return header;
  const fs::path log_index = path.string() + "-shm";
  const bool had_log_index = fs::exists(log_index, error);
  auto verdict = vet_contents(path, world_id, has_log);
  if (!verdict && !had_log_index) fs::remove(log_index, error);
  return verdict;
}

void migrate(Database& database, std::string_view world_id) {
  const std::int64_t format = database.integer("PRAGMA user_version");
  if (format == kFormat) return;
  database.script("BEGIN IMMEDIATE");
  for (std::int64_t step = format; step < kFormat; ++step) database.script(kMigrations[step]);
  if (format == 0) database.run("INSERT INTO world(id) VALUES(?)", world_id);
  database.script(fmt::format("PRAGMA user_version = {}; COMMIT", kFormat));
}

}  // namespace

std::string file_uri(const fs::path& path) {
  std::string uri = "file:";
  for (const char c : path.string()) uri += fmt::format("%{:02X}", static_cast<unsigned char>(c));
  return uri;
}

bool has_log(const fs::path& path) {
  std::error_code error;
  return fs::file_size(path.string() + "-wal", error) > 0 && !error;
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
      file->database_ = std::make_unique<Database>(Database::kInMemory);
      file->database_->script("PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY");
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

Result<void> StateFile::lock_and_vet(const fs::path& given, std::string_view world_id) {
  std::error_code error;
  fs::create_directories(fs::absolute(given).parent_path(), error);
  if (error) return fail("cannot be made, as its folder cannot: " + error.message());
  const bool existed = fs::exists(given, error);
  if (existed && !fs::is_regular_file(given, error)) return fail("is a folder or a device, not a file");
  descriptor_ = ::open(given.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor_ < 0) return fail("cannot be opened for writing: " + last_system_error());
  if (auto locked = lock(descriptor_); !locked) return locked;

  // SQLite keeps its log beside the file that a link leads to.
  const fs::path path = fs::canonical(given);
  return existed ? vet(descriptor_, path, fs::file_size(path), world_id) : Result<void>();
}

Result<void> StateFile::open_on_disk(const fs::path& given, std::string_view world_id) {
  if (auto verdict = lock_and_vet(given, world_id); !verdict) return verdict;
  const fs::path path = fs::canonical(given);
  const std::uintmax_t file_bytes = fs::file_size(path);
  std::error_code error;
  // This fails for a file that is shared with its owner's consent, which is no reason to stop.
  fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write, error);

  database_ = std::make_unique<Database>(path.string());
  database_->scrub_pages();
  // The mark is one write of one page, so a crash while the file is made leaves it empty or ours.
  if (file_bytes == 0) {
    database_->script(fmt::format("PRAGMA journal_mode = MEMORY; PRAGMA application_id = {}", kApplicationId));
  }
  if (Rows mode = database_->query("PRAGMA journal_mode = WAL"); !mode.next() || mode.text(0) != "wal" || mode.next()) {
    return fail("is on a file system that cannot hold a write-ahead log");
  }
  database_->script(
      "PRAGMA synchronous = FULL; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;"
      "PRAGMA cache_size = -8192; PRAGMA journal_size_limit = 16777216");
  migrate(*database_, world_id);
  // Finishes an erase that a crash cut off.
  database_->empty_log();
  return {};
}

StateFile::~StateFile() {
  // Closing any descriptor of a file drops the process's locks on it, so SQLite goes first.
  database_.reset();
  if (descriptor_ >= 0) close(descriptor_);
}

}  // namespace world_npc::memory
