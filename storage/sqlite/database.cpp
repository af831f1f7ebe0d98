#include "storage/sqlite/database.h"

#include <algorithm>
#include <span>

#include <fmt/format.h>
#include <sqlite3.h>

#include "base/random.h"
#include "storage/sqlite/pages.h"

namespace world_npc::storage::sqlite {
namespace {

constexpr int kBusyTimeoutMs = 3000;
// Any code that SQLite itself would not give here. SQLITE_CORRUPT would spoil the rest of the transaction.
constexpr int kPageIsDamaged = SQLITE_FORMAT;
thread_local std::int64_t last_page_read = 0;

[[noreturn]] void throw_error(int status, const char* message) {
  switch (status) {
    case SQLITE_BUSY: throw DatabaseUnavailable("it is locked by another program, such as a backup; try again later");
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB: throw DatabaseDamaged(message);
    case kPageIsDamaged: throw DatabaseDamaged(describe_unsealed(last_page_read));
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
    case SQLITE_PERM:
    case SQLITE_IOERR:
    case SQLITE_FULL:
    case SQLITE_NOMEM:
    case SQLITE_PROTOCOL: throw DatabaseUnavailable(message);
    default: throw DatabaseError(message);
  }
}

void check(sqlite3* connection, int status) {
  if (status != SQLITE_OK) throw_error(status, sqlite3_errmsg(connection));
}

// Part of the stored format.
void checksum(sqlite3_context* context, int count, sqlite3_value** values) {
  std::uint64_t sum = 0;
  for (sqlite3_value* value : std::span(values, count)) {
    const int type = sqlite3_value_type(value);
    std::uint64_t part = sqlite3_value_int64(value);
    if (type != SQLITE_INTEGER) {
      const auto* bytes = static_cast<const char*>(sqlite3_value_blob(value));
      part = stable_hash({bytes, static_cast<std::size_t>(sqlite3_value_bytes(value))});
    }
    sum = mix(sum + type, part);
  }
  sqlite3_result_int64(context, static_cast<std::int64_t>(sum));
}

std::string uri_of(const std::filesystem::path& file, Database::Mode mode) {
  std::string uri = "file:";
  for (const char c : file.string()) uri += fmt::format("%{:02X}", static_cast<unsigned char>(c));
  if (mode == Database::Mode::main_file_alone) return uri + "?immutable=1";
  return mode == Database::Mode::read_only_unshared ? uri + "?vfs=unix-none" : uri;
}

}  // namespace

// The main file's methods are wrapped: each page is sealed as it is written, and checked as it is read.
struct Database::PageGuard {
  sqlite3_io_methods methods;  // First, so that a file's pointer to it leads to the whole.
  const sqlite3_io_methods* original;
  bool checks = false;

  static const PageGuard& of(const sqlite3_file* file) { return *reinterpret_cast<const PageGuard*>(file->pMethods); }

  static int write(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
    if (size != kPageBytes) return of(file).original->xWrite(file, bytes, size, offset);
    Page page;
    std::copy_n(static_cast<const unsigned char*>(bytes), page.size(), page.begin());
    unsigned char spare_bytes = page[kSpareBytesOffset];
    if (offset != 0) of(file).original->xRead(file, &spare_bytes, 1, kSpareBytesOffset);
    zero_unused_bytes(page);
    if (spare_bytes == kSumBytes) seal(page, offset / size + 1);
    return of(file).original->xWrite(file, page.data(), size, offset);
  }

  static int read(sqlite3_file* file, void* bytes, int size, sqlite3_int64 offset) {
    const int status = of(file).original->xRead(file, bytes, size, offset);
    if (status != SQLITE_OK || size != kPageBytes || !of(file).checks) return status;
    last_page_read = offset / size + 1;
    return is_sealed(*static_cast<const Page*>(bytes), last_page_read) ? SQLITE_OK : kPageIsDamaged;
  }
};

Rows::~Rows() {
  if (statement_ == nullptr) return;
  sqlite3_reset(statement_);
  sqlite3_clear_bindings(statement_);
}

void Rows::bind(int position, std::int64_t value) {
  check(sqlite3_db_handle(statement_), sqlite3_bind_int64(statement_, position, value));
}

void Rows::bind(int position, std::string_view value) {
  check(sqlite3_db_handle(statement_), sqlite3_bind_text64(statement_, position, value.empty() ? "" : value.data(),
                                                           value.size(), SQLITE_TRANSIENT, SQLITE_UTF8));
}

bool Rows::next() {
  const int status = sqlite3_step(statement_);
  if (status != SQLITE_ROW && status != SQLITE_DONE) check(sqlite3_db_handle(statement_), status);
  return status == SQLITE_ROW;
}

std::int64_t Rows::integer(int column) const { return sqlite3_column_int64(statement_, column); }

std::string Rows::text(int column) const {
  const unsigned char* bytes = sqlite3_column_text(statement_, column);
  return bytes == nullptr ? std::string() : std::string(bytes, bytes + sqlite3_column_bytes(statement_, column));
}

Database::Database(const std::filesystem::path& file, Mode mode) : file_(file), mode_(mode) {
  // With no log to read, SQLite would make one.
  if (mode == Mode::read_only_unshared && !std::filesystem::exists(file.string() + "-wal"))
    mode_ = Mode::main_file_alone;
  reopen();
}

void Database::reopen() {
  // No one reads SQLite's count of its memory, which takes a lock for each allocation.
  [[maybe_unused]] static const int configured = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  const int access = mode_ == Mode::read_write ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
  sqlite3* opened = nullptr;
  const int status =
      sqlite3_open_v2(uri_of(file_, mode_).c_str(), &opened, access | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX, nullptr);
  if (status != SQLITE_OK) {
    sqlite3_close(opened);
    throw_error(status, sqlite3_errstr(status));
  }
  close();
  connection_ = opened;
  sqlite3_busy_timeout(connection_, kBusyTimeoutMs);
  sqlite3_create_function(connection_, "checksum", -1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, nullptr, checksum, nullptr,
                          nullptr);
  const auto count_frames = [](void* frames, sqlite3*, const char*, int count) {
    *static_cast<std::int64_t*>(frames) = count;
    return SQLITE_OK;
  };
  sqlite3_wal_hook(connection_, count_frames, &log_frames_);
  // Neither reads the file.
  sqlite3_exec(connection_, "PRAGMA temp_store = MEMORY", nullptr, nullptr, nullptr);
  if (mode_ != Mode::read_only_unshared) return;
  sqlite3_exec(connection_, "PRAGMA locking_mode = EXCLUSIVE", nullptr, nullptr, nullptr);
  keep_log_on_close(true);
}

Database::~Database() { close(); }

void Database::close() {
  for (const auto& [sql, statement] : std::exchange(statements_, {})) sqlite3_finalize(statement);
  sqlite3_close(connection_);
}

void Database::execute(const std::string& sql) {
  check(connection_, sqlite3_exec(connection_, sql.c_str(), nullptr, nullptr, nullptr));
}

sqlite3_stmt* Database::prepared(std::string_view sql) {
  if (const auto found = statements_.find(sql); found != statements_.end()) return found->second;
  std::string text(sql);
  sqlite3_stmt* statement = nullptr;
  check(connection_, sqlite3_prepare_v3(connection_, text.c_str(), -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr));
  return statements_[std::move(text)] = statement;
}

bool Database::insert(std::string_view table, const Rows& row, int first) {
  const int count = sqlite3_column_count(row.statement_) - first;
  std::string marks = "?";
  for (int i = 1; i < count; ++i) marks += ", ?";
  Rows insertion(prepared(fmt::format("INSERT OR IGNORE INTO {} VALUES({})", table, marks)));
  for (int i = 0; i < count; ++i)
    check(connection_,
          sqlite3_bind_value(insertion.statement_, i + 1, sqlite3_column_value(row.statement_, first + i)));
  (void)insertion.next();
  return changes() > 0;
}

std::int64_t Database::changes() const { return sqlite3_changes(connection_); }
std::int64_t Database::last_row_id() const { return sqlite3_last_insert_rowid(connection_); }
bool Database::in_transaction() const { return sqlite3_get_autocommit(connection_) == 0; }

void Database::roll_back() noexcept {
  if (in_transaction()) sqlite3_exec(connection_, "ROLLBACK", nullptr, nullptr, nullptr);
}

void Database::copy_from(Database& source) {
  sqlite3_backup* copying = sqlite3_backup_init(connection_, "main", source.connection_, "main");
  if (copying == nullptr) throw DatabaseError(sqlite3_errmsg(connection_));
  // In one step, since a copy made in several starts again after each write to the source.
  const int status = sqlite3_backup_step(copying, -1);
  sqlite3_backup_finish(copying);
  if (status != SQLITE_DONE) throw_error(status, sqlite3_errstr(status));
}

void Database::guard_pages() {
  execute("PRAGMA page_size = 4096");
  int spare_bytes = kSumBytes;  // This takes effect in a new file, and at a VACUUM.
  sqlite3_file_control(connection_, "main", SQLITE_FCNTL_RESERVE_BYTES, &spare_bytes);
  execute("PRAGMA max_page_count = 33554431");
  if (integer("PRAGMA page_size") != kPageBytes || integer("PRAGMA auto_vacuum") != 0) {
    throw DatabaseError("another program changed its page size or turned on auto_vacuum");
  }
  sqlite3_file* file = nullptr;
  check(connection_, sqlite3_file_control(connection_, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file)));
  guard_ = std::make_unique<PageGuard>(PageGuard{*file->pMethods, file->pMethods});
  guard_->methods.xWrite = &PageGuard::write;
  guard_->methods.xRead = &PageGuard::read;
  file->pMethods = &guard_->methods;
}

void Database::check_pages() { guard_->checks = true; }

bool Database::checkpoint(Checkpoint how) {
  if (how != Checkpoint::whole) sqlite3_busy_timeout(connection_, 0);
  const int mode = how == Checkpoint::as_far_as_free ? SQLITE_CHECKPOINT_PASSIVE : SQLITE_CHECKPOINT_RESTART;
  int frames = 0;
  int moved = 0;
  const int status = sqlite3_wal_checkpoint_v2(connection_, "main", mode, &frames, &moved);
  sqlite3_busy_timeout(connection_, kBusyTimeoutMs);
  if (status == SQLITE_BUSY) return false;
  check(connection_, status);
  // Cached pages still have their unscrubbed gaps, and a later write would put those back in the log.
  if (how != Checkpoint::as_far_as_free) sqlite3_db_release_memory(connection_);
  return frames == moved;
}

void Database::keep_log_on_close(bool keeps) {
  sqlite3_db_config(connection_, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, keeps ? 1 : 0, nullptr);
}

}  // namespace world_npc::storage::sqlite
