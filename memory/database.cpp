#include "memory/database.h"

#include <algorithm>
#include <array>
#include <span>

#include <sqlite3.h>

#include <fmt/format.h>

#include "base/random.h"

namespace world_npc::memory {
namespace {

constexpr int kBusyTimeoutMs = 3000;
constexpr std::size_t kPageBytes = 4096;
// Any code that SQLite itself would not give here. SQLITE_CORRUPT would spoil the rest of the transaction.
constexpr int kRowIsDamaged = SQLITE_FORMAT;

[[noreturn]] void throw_error(int status, const char* message) {
  switch (status) {
    case SQLITE_BUSY: throw DatabaseUnavailable("it is locked by another program, such as a backup; try again later");
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
    case kRowIsDamaged: throw DatabaseDamaged(message);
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

void damaged(sqlite3_context* context, int /*count*/, sqlite3_value** values) {
  const auto* what = reinterpret_cast<const char*>(sqlite3_value_text(*values));
  sqlite3_result_error(context, what != nullptr ? what : "a row is not as it was written", -1);
  sqlite3_result_error_code(context, kRowIsDamaged);
}

std::string uri_of(const std::filesystem::path& file, Database::Mode mode) {
  std::string uri = "file:";
  for (const char c : file.string()) uri += fmt::format("%{:02X}", static_cast<unsigned char>(c));
  if (mode == Database::Mode::main_file_alone) return uri + "?immutable=1";
  return mode == Database::Mode::read_only_unshared ? uri + "?vfs=unix-none" : uri;
}

// The layout is that of https://sqlite.org/fileformat.html. Pages that are not part of a b-tree begin with a page
// number, whose first byte cannot pass for a b-tree's kind while the file has fewer than 2^25 pages.
void zero_unused_bytes(std::span<unsigned char, kPageBytes> page) {
  const bool interior = page[0] == 2 || page[0] == 5;
  if (!interior && page[0] != 10 && page[0] != 13) return;
  const auto number_at = [&](std::size_t at) { return static_cast<std::size_t>(page[at] << 8 | page[at + 1]); };
  const auto zero = [&](std::size_t from, std::size_t to) {
    if (from < to && to <= page.size()) std::fill(page.begin() + from, page.begin() + to, 0);
  };
  zero((interior ? 12 : 8) + 2 * number_at(3), number_at(5));
  for (std::size_t block = number_at(1), last = 0; block > last && block + 4 <= page.size();) {
    zero(block + 4, block + number_at(block + 2));
    last = std::exchange(block, number_at(block));
  }
}

}  // namespace

// secure_delete zeroes a row where it lies, but not the copies that rebalancing a b-tree left in the gaps of other
// pages. So the main file's write method is wrapped.
struct Database::Scrubber {
  sqlite3_io_methods methods;  // First, so that a file's pointer to it leads to the whole.
  const sqlite3_io_methods* original;

  static int write(sqlite3_file* file, const void* bytes, int size, sqlite3_int64 offset) {
    const auto write_through = reinterpret_cast<const Scrubber*>(file->pMethods)->original->xWrite;
    if (size != kPageBytes || offset == 0) return write_through(file, bytes, size, offset);
    std::array<unsigned char, kPageBytes> page;
    std::copy_n(static_cast<const unsigned char*>(bytes), page.size(), page.begin());
    zero_unused_bytes(page);
    return write_through(file, page.data(), size, offset);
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
  sqlite3_create_function(connection_, "damaged", 1, SQLITE_UTF8, nullptr, damaged, nullptr, nullptr);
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

void Database::script(const std::string& sql) {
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

void Database::scrub_pages() {
  script("PRAGMA page_size = 4096; PRAGMA max_page_count = 33554431");
  if (integer("PRAGMA page_size") != kPageBytes || integer("PRAGMA auto_vacuum") != 0) {
    throw DatabaseError("another program changed its page size or turned on auto_vacuum");
  }
  sqlite3_file* file = nullptr;
  check(connection_, sqlite3_file_control(connection_, "main", SQLITE_FCNTL_FILE_POINTER, static_cast<void*>(&file)));
  scrubber_ = std::make_unique<Scrubber>(Scrubber{*file->pMethods, file->pMethods});
  scrubber_->methods.xWrite = &Scrubber::write;
  file->pMethods = &scrubber_->methods;
}

bool Database::checkpoint(Checkpoint how) {
  if (how != Checkpoint::truncate) sqlite3_busy_timeout(connection_, 0);
  const int mode = how == Checkpoint::as_far_as_free ? SQLITE_CHECKPOINT_PASSIVE : SQLITE_CHECKPOINT_TRUNCATE;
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

}  // namespace world_npc::memory
